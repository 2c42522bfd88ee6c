#pragma once
#include <string>
#include <vector>

#include "app/viewer/panels/layer_values.h"
#include "app/viewer/session.h"

namespace raylume::viewer {

/// The part of the Cut panel that masks the selected layer by a label map.
class MaskEditor {
public:
    explicit MaskEditor(Session& session) : session_(session), values_(session.mailbox()) {}

    void draw();

private:
    struct Label {
        std::int64_t value = 0;
        std::string name;
    };

    void choose_label_map(Layer& layer);
    void draw_labels(Mask& mask, const Layer& map);
    void find_labels(const Layer& map);

    Session& session_;
    LayerValues values_;
    std::uint64_t revision_ = 0;
    std::string search_;
    std::vector<Label> found_;
};

}  // namespace raylume::viewer
