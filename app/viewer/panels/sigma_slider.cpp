#include "app/viewer/panels/sigma_slider.h"

#include <algorithm>

#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {

void SigmaSlider::draw(Layer& layer) {
    const bool other_values = voxels_.lock() != layer.voxels || channel_ != layer.channel;
    if (other_values || (frame_ != layer.frame && !job_.running())) {
        if (other_values) spread_.reset();
        voxels_ = layer.voxels;
        channel_ = layer.channel;
        frame_ = layer.frame;
        job_.start(
            [this, layer](Progress& progress) -> Mailbox::Letter {
                return [this, spread = spread_of(layer, progress)] { spread_ = spread; };
            },
            [this](const std::string& /*cause*/) { spread_.reset(); });
    }
    ImGui::BeginDisabled(!spread_);
    double sigmas = spread_ ? spread_->sigmas_at(layer.iso) : 0;
    const SliderRange range{std::min(sigmas, 0.0), std::max(sigmas, 8.0), false, "%.2f σ"};
    if (slider("Level in σ", sigmas, range, "The surface's level, in standard deviations above the map's mean.")) {
        layer.iso = spread_->value_at(sigmas);
    }
    ImGui::EndDisabled();
}

}  // namespace raylume::viewer
