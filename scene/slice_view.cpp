#include "scene/slice_view.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

namespace raylume {
namespace {

constexpr double frame_margin = 1.06;
constexpr double most_slices = 1e8;  // To either side of the middle.

/// A slice's upward and backward directions.
struct Facing {
    glm::dvec3 up;
    glm::dvec3 backward;
};

Facing facing_of(const Scene& scene, SlicePlane plane) {
    const bool patient = is_anatomical(scene);
    switch (plane) {
        case SlicePlane::axial:
            return {{0, -1, 0}, {0, 0, -1}};
        case SlicePlane::coronal:
            return patient ? Facing{{0, 0, 1}, {0, -1, 0}} : Facing{{0, 0, -1}, {0, 1, 0}};
        case SlicePlane::sagittal:
            return {patient ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -1, 0), {1, 0, 0}};
        case SlicePlane::oblique:
            break;
    }
    const glm::dvec3& normal = scene.slices.oblique_normal;
    const glm::dvec3 backward = glm::length(normal) > 0 ? glm::normalize(normal) : glm::dvec3(0, 0, -1);
    // Near the pole z has no say in which way is up. This continues what tilting the coronal plane there gives.
    const bool level = std::abs(backward.z) > 0.95;
    return {level ? glm::dvec3(0, std::copysign(1.0, backward.z), 0) : glm::dvec3(0, 0, 1), backward};
}

glm::dvec3 size_of(const Layer& layer) {
    const auto [x, y, z] = layer.voxels->info().size;
    return {x, y, z};
}

glm::dvec3 middle_voxel(const Layer& layer) {
    return index_to_world(layer) * glm::dvec4(glm::floor(size_of(layer) / 2.0), 1);
}

Box sliced_bounds(const Scene& scene) {
    Box box;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) box.include(bounds(layer));
    }
    return box.empty() ? bounds(scene) : box;
}

}  // namespace

const Layer* leading_layer(const Scene& scene) {
    const Layer* labels = nullptr;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible && layer.kind != VolumeKind::labels) return &layer;
        if (layer.visible && labels == nullptr) labels = &layer;
    }
    return labels;
}

bool is_anatomical(const Scene& scene) {
    return std::ranges::any_of(scene.volumes, [](const Layer& layer) { return layer.voxels->info().anatomical; });
}

glm::dvec3 crosshair_of(const Scene& scene) {
    if (scene.slices.crosshair) return *scene.slices.crosshair;
    const Layer* layer = leading_layer(scene);
    return layer != nullptr ? middle_voxel(*layer) : bounds(scene).centre();
}

glm::dvec3 slice_normal(const Scene& scene, SlicePlane plane) { return facing_of(scene, plane).backward; }

Camera slice_camera(const Scene& scene, SlicePlane plane, double aspect) {
    const Facing facing = facing_of(scene, plane);
    const glm::dmat3 axes(Camera{.position = facing.backward, .up = facing.up}.inverse_view());
    const SliceFraming& framing = scene.slices.framing.at(static_cast<std::size_t>(plane));
    const Box box = sliced_bounds(scene);
    const glm::dvec3 sides = box.diagonal() > 0 ? box.high - box.low : glm::dvec3(1);
    const auto extent = [&](int axis) { return glm::dot(glm::abs(axes[axis]), sides); };

    const double depth = glm::dot(crosshair_of(scene) - box.centre(), facing.backward);
    const glm::dvec3 target = box.centre() + axes * glm::dvec3(framing.pan, depth);
    return {.position = target + facing.backward * glm::length(sides),
            .target = target,
            .up = axes[1],
            .height = frame_margin * std::max(extent(0) / aspect, extent(1)) / framing.zoom};
}

Camera shown_camera(const Scene& scene, double aspect) {
    return scene.slices.shown ? slice_camera(scene, *scene.slices.shown, aspect) : scene.camera;
}

glm::dvec3 point_on_slice(const Camera& slice_camera, const glm::dvec2& place) {
    return slice_camera.target +
           glm::dmat3(slice_camera.inverse_view()) * glm::dvec3(place * slice_camera.height.value_or(1), 0);
}

std::int64_t SliceStack::index_at(const glm::dvec3& point) const {
    const double index = std::round((glm::dot(point, direction) - first) / spacing);
    return static_cast<std::int64_t>(std::clamp(index, 0.0, static_cast<double>(count - 1)));
}

glm::dvec3 SliceStack::moved_to(const glm::dvec3& point, std::int64_t index) const {
    const double place = first + spacing * static_cast<double>(std::clamp<std::int64_t>(index, 0, count - 1));
    return point + direction * (place - glm::dot(point, direction));
}

SliceStack slice_stack(const Scene& scene, SlicePlane plane) {
    SliceStack stack{.direction = slice_normal(scene, plane)};
    const Layer* layer = leading_layer(scene);
    if (layer == nullptr) {
        stack.first = glm::dot(crosshair_of(scene), stack.direction);
        return stack;
    }
    const glm::dmat4 to_world = index_to_world(*layer);
    const glm::dvec3 rates = glm::inverse(glm::dmat3(to_world)) * stack.direction;
    int fastest = 0;
    for (const int axis : {1, 2}) fastest = std::abs(rates[axis]) > std::abs(rates[fastest]) ? axis : fastest;
    stack.spacing = 1 / std::abs(rates[fastest]);
    if (rates[fastest] < 0) stack.direction = -stack.direction;

    // Counted from the middle voxel, so that a tilted plane too starts on one of its slices.
    const double middle = glm::dot(middle_voxel(*layer), stack.direction);
    double before = 0;
    double after = 0;
    for (const Layer& other : scene.volumes) {
        if (!other.visible) continue;
        const glm::dmat4 placement = index_to_world(other);
        const double origin = glm::dot(glm::dvec3(placement[3]), stack.direction) - middle;
        const glm::dvec3 edges = (stack.direction * glm::dmat3(placement)) * (size_of(other) - 1.0);
        before = std::max(before, -origin - glm::dot(glm::min(edges, 0.0), glm::dvec3(1)));
        after = std::max(after, origin + glm::dot(glm::max(edges, 0.0), glm::dvec3(1)));
    }
    const auto slices_in = [&](double length) {
        return std::min(std::floor(length / stack.spacing + 0.01), most_slices);
    };
    stack.first = middle - slices_in(before) * stack.spacing;
    stack.count = static_cast<std::int64_t>(slices_in(before) + slices_in(after)) + 1;
    return stack;
}

}  // namespace raylume
