#include "render/slice_settings.h"

#include <algorithm>
#include <cmath>

#include "scene/slice_look.h"
#include "scene/slice_view.h"

namespace raylume {
namespace {

constexpr double thinnest_outline = 1.2;
constexpr double outline_per_height = 1.0 / 600;

/// In radii of the scene. No thicker slab takes in more.
constexpr double farthest_reach = 1e6;

void set_window(rays::LayerFrame& settings, const ValueWindow& window, const TexelMeaning& meaning) {
    const double low = (window[0] - meaning.offset) / meaning.scale;
    const double width = (window[1] - window[0]) / meaning.scale;
    // A window with equal ends is a threshold, as steep as floats can tell.
    const double narrowest = std::max(1e-6 * std::max(std::abs(low), 1e-3 * (meaning.greatest - meaning.least)), 1e-36);
    const double scale = 1 / (std::abs(width) > narrowest ? width : std::copysign(narrowest, width));
    settings.window_scale = static_cast<float>(scale);
    settings.window_bias = static_cast<float>(std::clamp<double>(-low * scale, -FAR_AWAY, FAR_AWAY));
}

int mode_of(SlabMode slab) {
    constexpr std::array modes{MODE_MIP, MODE_MINIP, MODE_AVERAGE};
    return modes.at(static_cast<std::size_t>(slab));
}

}  // namespace

bool shows_sliced_data(const Scene& scene) {
    return scene.slices.shown || (scene.cuts.faces && (scene.cuts.crop || !scene.clip.empty()));
}

bool leaves_slice_looks_open(const Scene& scene) {
    return shows_sliced_data(scene) && std::ranges::any_of(scene.volumes, [](const Layer& layer) {
               return layer.visible && !(layer.slice.window && layer.slice.colour && layer.slice.opacity);
           });
}

Scene with_slice_looks(Scene scene, Progress& progress) {
    for (Layer& layer : scene.volumes) {
        if (!layer.visible) continue;
        layer.slice.window = slice_window(layer, progress);
        layer.slice.colour = slice_colour(scene, layer);
        layer.slice.opacity = slice_opacity(scene, layer);
    }
    return scene;
}

void set_slice_look(rays::LayerFrame& settings, const Layer& layer, const Slices& slices, const TexelMeaning& meaning) {
    const SliceLook& look = layer.slice;
    set_window(settings, look.window.value(), meaning);
    settings.slice_colour = glm::dvec4(look.colour.value(), look.opacity.value());
    settings.slice_rise = meaning.scale < 0 ? -1 : 1;
    settings.slice_flags = (slices.smooth ? SLICE_SMOOTH : 0) | (look.outline ? SLICE_OUTLINE : 0) |
                           (look.transfer_colours && layer.kind == VolumeKind::scalar ? SLICE_TRANSFER_COLOURS : 0);
}

void set_slice_view(rays::Frame& frame, const Scene& scene, const SceneSpace& space) {
    frame.outline_width = static_cast<float>(std::max(thinnest_outline, outline_per_height * frame.whole_height));
    if (!scene.slices.shown) {
        frame.cut_faces = shows_sliced_data(scene) ? 1 : 0;
        return;
    }
    const Camera camera = shown_camera(scene, static_cast<double>(frame.whole_width) / frame.whole_height);
    const glm::dmat4 view = camera.inverse_view();
    frame.view_right = view[0];
    frame.view_up = view[1];
    frame.view_backward = view[2];
    frame.view_position = glm::dvec4(space.point(camera.target), 1);
    frame.direction_spread = 0;
    frame.origin_spread = static_cast<float>(camera.height.value() / space.radius / frame.whole_height);
    frame.clip_count = 0;
    frame.slab_mode = mode_of(scene.slices.slab);
    frame.slab_reach = static_cast<float>(std::min(scene.slices.thickness / 2 / space.radius, farthest_reach));
}

}  // namespace raylume
