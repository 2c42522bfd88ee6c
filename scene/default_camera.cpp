#include "scene/default_camera.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <iterator>

#include "scene/atom_views.h"
#include "scene/corners.h"
#include "scene/framing.h"
#include "scene/large_volume.h"

namespace raylume {
namespace {

constexpr std::int64_t most_flat_slices = 8;
constexpr std::int64_t least_flat_ratio = 8;  // Of width to depth, in voxels.
constexpr double greatest_slab_ratio = 0.4;   // Of depth to width, in the world.
constexpr double box_margin = 1.04;
constexpr double outline_margin = 1.2;  // An outline comes from a sample, and may miss a little.
constexpr double visible_margin = 1.08;
constexpr double closest_approach = 0.55;  // Of the distance that shows the whole box.
constexpr double turn_degrees = 25;
constexpr double rise_degrees = 12;
constexpr double slab_rise_degrees = 40;

/// Looks along `axis`, with the picture the way round that its users know.
Camera facing(const VolumeInfo& info, int axis) {
    const auto direction = [&](int along) { return glm::normalize(glm::dvec3(info.index_to_world[along])); };
    const glm::dvec3 across = direction(axis == 0 ? 1 : 0);
    const glm::dvec3 down = direction(axis == 2 ? 1 : 2);
    const glm::dvec3 backward = glm::normalize(glm::cross(down, across));
    if (!info.anatomical) return {.position = backward, .up = -down};

    // As radiologists do: from the front, the feet or the left, with the head or else the face up.
    const glm::dvec3 viewer(0.8, -1, -0.9);
    const glm::dvec3 top(0, -0.5, 1);
    const auto towards = [](const glm::dvec3& line, const glm::dvec3& goal) {
        return glm::dot(line, goal) < 0 ? -line : line;
    };
    const bool upright = std::abs(glm::dot(down, top)) >= std::abs(glm::dot(across, top));
    return {.position = towards(backward, viewer), .up = towards(upright ? down : across, top)};
}

/// Shows three sides of a box in place of one.
Camera turned_a_little(Camera camera, double rise = rise_degrees) {
    const glm::dvec3 up = camera.up;
    camera = orbited(camera, up, glm::radians(turn_degrees));
    camera = orbited(camera, glm::dvec3(camera.inverse_view()[0]), -glm::radians(rise));
    camera.up = up;
    return camera;
}

Camera view_of(const Layer& layer) {
    const VolumeInfo& stored = layer.voxels->info();
    const VolumeInfo info{
        .size = stored.size, .index_to_world = index_to_world(layer), .anatomical = stored.anatomical};
    if (const std::optional<int> axis = flat_axis(info)) {
        Camera camera = facing(info, *axis);
        camera.height = 1;
        return camera;
    }
    const glm::dvec3 lengths = info.spacing() * glm::dvec3(info.size[0], info.size[1], info.size[2]);
    const bool slab = lengths.z < greatest_slab_ratio * std::min(lengths.x, lengths.y);
    // A microscope resolves least along z, so a short stack is best seen from above however thick its slices are.
    const bool short_stack = 2 * info.size[2] <= std::min(info.size[0], info.size[1]);
    if (!info.anatomical && (slab || short_stack)) return turned_a_little(facing(info, 2));
    if (!slab) return turned_a_little({});
    const bool axial = std::abs(glm::normalize(glm::dvec3(info.index_to_world[2])).z) > std::sqrt(0.5);
    return axial ? turned_a_little({}, slab_rise_degrees) : turned_a_little(facing(info, 2));
}

/// The corners of each visible volume, and of a box around each group of spheres; or those of the crop box.
std::vector<glm::dvec3> corners_of(const Scene& scene) {
    std::vector<glm::dvec3> corners;
    const auto add = [&](const Box& box, const glm::dmat4& to_world) {
        if (!box.empty()) std::ranges::copy(raylume::corners_of(box, to_world), std::back_inserter(corners));
    };
    if (const Box cropped = cropped_bounds(scene); cropped != bounds(scene)) {
        add(cropped, glm::dmat4(1));
        return corners;
    }
    for (const Layer& layer : scene.volumes) {
        const VolumeInfo& info = layer.voxels->info();
        const glm::dvec3 size(info.size[0], info.size[1], info.size[2]);
        if (layer.visible) add({glm::dvec3(-0.5), size - 0.5}, index_to_world(layer));
    }
    for (const SphereGroup& group : scene.spheres) add(bounds(group), glm::dmat4(1));
    return corners;
}

/// What a camera needs in order to see some points.
struct Reach {
    double half_height = 0;  ///< If it is orthographic.
    double distance = 0;     ///< From the target, if it is not.
};

Reach reach_of(const Camera& camera, std::span<const glm::dvec3> points, double aspect, double margin) {
    const glm::dmat3 axes(camera.inverse_view());
    const double slope = std::tan(glm::radians(camera.fov) / 2);
    Reach reach;
    for (const glm::dvec3& point : points) {
        const glm::dvec3 seen = (point - camera.target) * axes;
        const double half_height = margin * std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
        reach = {std::max(reach.half_height, half_height), std::max(reach.distance, seen.z + half_height / slope)};
    }
    return reach;
}

/// True of a small specimen in a huge, empty volume, which would be a few pixels in a view of all of that.
bool is_lost_in(const Scene& scene, std::span<const glm::dvec3> outline) {
    constexpr std::size_t fewest_points = 8;
    constexpr double greatest_share = 0.25;
    const auto is_small = [](const Layer& layer) { return layer.visible && !is_large(layer.voxels->info()); };
    return outline.size() >= fewest_points && scene.spheres.empty() && std::ranges::none_of(scene.volumes, is_small) &&
           box_around(outline).diagonal() < greatest_share * cropped_bounds(scene).diagonal();
}

}  // namespace

Camera filling_the_picture(Camera camera, const Scene& scene, double aspect, std::span<const glm::dvec3> outline) {
    if (const std::vector<glm::dvec3> atoms = outline_of_atoms(scene, camera); box_around(atoms).diagonal() > 0) {
        return framing_outline(camera, scene, aspect, atoms);
    }
    if (is_lost_in(scene, outline)) return framing_outline(camera, scene, aspect, outline);
    camera = fitted(camera, cropped_bounds(scene), aspect);
    const Reach whole = reach_of(camera, corners_of(scene), aspect, box_margin);
    if (!(whole.half_height > 0)) return camera;
    if (camera.height) {
        camera.height = 2 * whole.half_height;
        return camera;
    }
    double distance = whole.distance;
    if (!outline.empty()) {
        const double close = reach_of(camera, outline, aspect, outline_margin).distance;
        distance = std::clamp(close, closest_approach * whole.distance, whole.distance);
    }
    camera.position = camera.target + glm::dvec3(camera.inverse_view()[2]) * distance;
    return camera;
}

Camera framing_outline(const Camera& camera, const Scene& scene, double aspect, std::span<const glm::dvec3> outline) {
    const Box box = box_around(outline);
    if (!(box.diagonal() > 0)) return filling_the_picture(camera, scene, aspect, {});
    Camera framed = fitted(camera, box, aspect);
    const Reach reach = reach_of(framed, outline, aspect, visible_margin);
    if (!(reach.half_height > 0)) return framed;
    if (framed.height) framed.height = 2 * reach.half_height;
    // An orthographic camera stays clear of what may be shown later.
    const double distance = framed.height ? bounds(scene).diagonal() : reach.distance;
    framed.position = framed.target + glm::dvec3(framed.inverse_view()[2]) * distance;
    return framed;
}

std::optional<int> flat_axis(const VolumeInfo& info) {
    for (const int axis : {2, 1, 0}) {
        const auto along = [&](int turn) { return info.size.at(static_cast<std::size_t>((axis + turn) % 3)); };
        const bool few = along(0) <= most_flat_slices && std::min(along(1), along(2)) >= least_flat_ratio * along(0);
        if (along(0) == 1 || few) return axis;
    }
    return std::nullopt;
}

Camera default_camera(const Scene& scene, double aspect, std::span<const glm::dvec3> outline) {
    const auto first = std::ranges::find_if(scene.volumes, &Layer::visible);
    const Camera view = first == scene.volumes.end() ? turned_a_little({}) : view_of(*first);
    return filling_the_picture(view_of_molecule(scene).value_or(view), scene, aspect, outline);
}

}  // namespace raylume
