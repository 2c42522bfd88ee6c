#include "render/draw_slice.h"

#include <algorithm>

#include "render/cast_samples.h"

namespace raylume {
namespace {

/// The most work that one pixel can be, in fetches.
double worst_pixel(const rays::Frame& frame) {
    constexpr double at_a_label_border = 44;
    double fetches = 1;
    for (const rays::LayerFrame& layer : std::span(frame.layers, static_cast<std::size_t>(frame.layer_count))) {
        const double longest = std::max({layer.size.x, layer.size.y, layer.size.z});
        const double voxels = std::min<double>(2 * frame.slab_reach / layer.spacing, longest) + 2;
        fetches += layer.kind == KIND_LABELS ? at_a_label_border : voxels * (layer.cubic != 0 ? 9 : 2);
    }
    return fetches;
}

}  // namespace

FrameReport draw_slice(const Scene& scene, const DrawOptions& options, Device& device, LayerCache& layers,
                       Canvas& canvas, Progress& progress) {
    const SceneSpace space(bounds(scene));
    Launch launch;
    launch.counting = options.count_fetches;
    rays::Frame& frame = launch.frame = frame_settings(scene, space, options, canvas.width(), canvas.height());
    layers.prepare(scene, space, options, launch, progress);

    const double rows = device.fetches_per_launch() / (worst_pixel(frame) * frame.width);
    const int band = static_cast<int>(std::clamp<double>(rows, 1, frame.height));
    FrameReport report;
    cast_samples(device, layers.bricks(), options, band, launch, canvas, progress, report);
    return report;
}

}  // namespace raylume
