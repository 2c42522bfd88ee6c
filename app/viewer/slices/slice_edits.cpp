#include "app/viewer/slices/slice_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numeric>

namespace raylume::viewer {
namespace {

constexpr double least_zoom = 0.1;
constexpr double greatest_zoom = 1000;

SliceFraming& framing_of(Scene& scene, SlicePlane plane) {
    return scene.slices.framing.at(static_cast<std::size_t>(plane));
}

}  // namespace

void step_slices(Scene& scene, SlicePlane plane, std::int64_t steps) {
    go_to_slice(scene, plane, slice_stack(scene, plane).index_at(crosshair_of(scene)) + steps);
}

void go_to_slice(Scene& scene, SlicePlane plane, std::int64_t index) {
    if (leading_layer(scene) == nullptr) return;
    scene.slices.crosshair = slice_stack(scene, plane).moved_to(crosshair_of(scene), index);
}

void place_crosshair(Scene& scene, const glm::dvec3& point, std::optional<SlicePlane> picked_in) {
    if (leading_layer(scene) == nullptr) return;
    if (picked_in == SlicePlane::oblique) {
        scene.slices.crosshair = point;
        return;
    }
    glm::dvec3 placed = crosshair_of(scene);
    for (const SlicePlane plane : {SlicePlane::axial, SlicePlane::coronal, SlicePlane::sagittal}) {
        const SliceStack stack = slice_stack(scene, plane);
        if (plane != picked_in) placed = stack.moved_to(placed, stack.index_at(point));
    }
    scene.slices.crosshair = placed;
}

void pan_slice(Scene& scene, SlicePlane plane, const Camera& camera, const glm::dvec2& drag) {
    framing_of(scene, plane).pan -= drag * camera.height.value();
}

void zoom_slice(Scene& scene, SlicePlane plane, const Camera& camera, const glm::dvec2& place, double factor) {
    SliceFraming& framing = framing_of(scene, plane);
    const double zoom = std::clamp(framing.zoom * factor, least_zoom, greatest_zoom);
    framing.pan += place * camera.height.value() * (1 - framing.zoom / zoom);
    framing.zoom = zoom;
}

void turn_oblique_plane(Scene& scene, const glm::dvec3& axis, double radians) {
    scene.slices.oblique_normal = glm::angleAxis(radians, axis) * slice_normal(scene, SlicePlane::oblique);
}

ValueWindow dragged_window(const ValueWindow& window, const ValueWindow& whole, const glm::dvec2& drag) {
    const double span = std::abs(whole[1] - whole[0]);
    const double before = window[1] - window[0];
    const double width =
        std::copysign(std::clamp(std::abs(before) * std::exp(3 * drag.x), span * 1e-6, span * 1e3), before);
    const double level = std::midpoint(window[0], window[1]) - 2 * drag.y * width;
    return {level - width / 2, level + width / 2};
}

Layer* windowed_layer(Scene& scene, Layer* selected) {
    const auto has_window = [](const Layer& layer) {
        return layer.visible && layer.kind != VolumeKind::labels && !layer.slice.transfer_colours;
    };
    if (selected != nullptr && has_window(*selected)) return selected;
    const auto first = std::ranges::find_if(scene.volumes, has_window);
    return first != scene.volumes.end() ? &*first : nullptr;
}

}  // namespace raylume::viewer
