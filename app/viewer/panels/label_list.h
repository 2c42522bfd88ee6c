#pragma once
#include <string>
#include <vector>

#include "app/viewer/panels/layer_values.h"

namespace raylume::viewer {

/// The labels that a label map holds, each to recolour or hide. Only the rows in sight cost time.
class LabelList {
public:
    void draw(Layer& layer, const LayerValues& values);

private:
    void list_labels(const Layer& layer, const ValueSample& sample);
    void find_matches();
    void draw_row(TransferFunction& transfer, std::size_t label);
    /// `labels` are indices, and ascend.
    void set_shown(TransferFunction& transfer, std::span<const std::size_t> labels, bool shown);

    std::uint64_t revision_ = 0;
    std::vector<double> values_;
    std::vector<std::string> names_;
    std::vector<double> hidden_opacities_;  ///< What each had when it was hidden here, or 0.
    std::string search_;
    std::vector<std::size_t> matches_;
};

}  // namespace raylume::viewer
