#pragma once
#include "app/viewer/panels/layer_values.h"
#include "app/viewer/panels/transfer_plot.h"

namespace raylume::viewer {

/// Edits a transfer function over the histogram of its layer's values.
class TransferEditor {
public:
    void draw(TransferFunction& transfer, const LayerValues& values);

private:
    /// Each frame of a drag starts again from what there was at the press, so that no error builds up.
    struct Drag {
        enum class Of : std::uint8_t { point, stop, window, range };
        Of of;
        TransferFunction transfer;
        std::size_t point;
        TransferPlot plot;
        ValueRange range;
        ImVec2 from;
        bool moved = false;
    };

    void draw_range_row(TransferFunction& transfer, ValueRange range);
    void draw_point_row(TransferFunction& transfer);
    void press(TransferFunction& transfer, const TransferPlot& plot, const ValueRange& range);
    void drag(TransferFunction& transfer);
    void show(const ValueRange& range);
    const std::vector<float>& histogram(const LayerValues& values, const ValueRange& range);

    std::size_t selected_ = 0;
    std::optional<ValueRange> chosen_range_;  ///< Until there is one, the plot shows the data's.
    std::optional<Drag> drag_;
    std::vector<float> histogram_;
    std::pair<std::uint64_t, ValueRange> histogram_of_;
};

}  // namespace raylume::viewer
