#include "scene/framing.h"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "scene/large_volume.h"
#include "scene/layer_probe.h"
#include "scene/value_sample.h"

namespace raylume {
namespace {

constexpr std::int64_t most_samples_along_an_axis = 128;
constexpr std::int64_t most_sphere_boxes = 1024;
constexpr std::int64_t framed_slab_voxels = 1 << 20;

using Outline = tbb::concurrent_vector<glm::dvec3>;

void add_corners(Outline& outline, const Box& box, const glm::dmat4& to_world) {
    if (box.empty()) return;
    const std::array<glm::dvec3, 8> corners = corners_of(box, to_world);
    outline.grow_by(corners.begin(), corners.end());
}

bool is_cut_away(const glm::dvec3& point, std::span<const ClipPlane> planes) {
    return std::ranges::any_of(planes,
                               [&](const ClipPlane& plane) { return glm::dot(point - plane.point, plane.normal) > 0; });
}

bool shows(const Layer& layer, Mode mode, double value) {
    if (!std::isfinite(value)) return false;
    const bool surface = mode == Mode::iso || (layer.shell && (mode == Mode::dvr || mode == Mode::path));
    return surface && layer.kind != VolumeKind::labels ? value >= layer.iso : layer.transfer.at(value).a > 0;
}

void outline_layer(const Scene& scene, const Layer& layer, Outline& outline, Progress& progress) {
    const Extent size = layer.voxels->info().size;
    Extent stride{};
    std::ranges::transform(size, stride.begin(),
                           [](std::int64_t n) { return (n - 1) / most_samples_along_an_axis + 1; });
    std::vector<VoxelRegion> slabs;
    for (std::int64_t z = 0; z < size[2]; z += stride[2]) {
        std::ranges::copy(split_into_slabs({{0, 0, z}, {size[0], size[1], 1}}, framed_slab_voxels),
                          std::back_inserter(slabs));
    }
    std::optional<Stencil> stencil;
    if (std::optional<Erasure> erasure = erasure_of(scene, layer)) stencil.emplace(std::move(*erasure));
    const std::vector<ClipPlane> planes = cutting_planes(scene);
    const glm::dmat4 to_world = index_to_world(layer);
    const glm::dvec3 unseen = glm::dvec3(stride[0], stride[1], stride[2]) - 0.5;
    const glm::dvec3 end = VoxelBlock{.size = size}.high() + 0.5;

    tbb::parallel_for(std::size_t{0}, slabs.size(), [&](std::size_t i) {
        progress.throw_if_cancelled();
        const VoxelBlock slab{slabs[i].first, slabs[i].size};
        const std::optional<Shares> shares = stencil ? std::optional(stencil->shares(slab)) : std::nullopt;
        for (std::int64_t row = 0; row < slab.size[1]; row += stride[1]) {
            const Extent first{0, slab.first[1] + row, slab.first[2]};
            const std::vector<double> values = read_layer_values(layer, VoxelBlock{first, {size[0], 1, 1}});
            Box seen;
            for (std::int64_t x = 0; x < size[0]; x += stride[0]) {
                const glm::dvec3 voxel(x, first[1], first[2]);
                if (shares && shares->values()[static_cast<std::size_t>(row * size[0] + x)] <= Shares::all / 2)
                    continue;
                if (shows(layer, scene.mode, values[static_cast<std::size_t>(x)]) &&
                    !is_cut_away(to_world * glm::dvec4(voxel, 1), planes)) {
                    seen.include({glm::max(voxel - unseen, -0.5), glm::min(voxel + unseen, end)});
                }
            }
            add_corners(outline, seen, to_world);
        }
    });
}

/// Takes a sample's boxes, each whole or not at all.
void outline_large_layer(const Scene& scene, const Layer& layer, Outline& outline, Progress& progress) {
    const std::vector<Box> boxes =
        sample_shown_boxes(layer, [&](double value) { return shows(layer, scene.mode, value); }, progress);
    std::optional<Stencil> stencil;
    if (std::optional<Erasure> erasure = erasure_of(scene, layer)) stencil.emplace(std::move(*erasure));
    const std::vector<ClipPlane> planes = cutting_planes(scene);
    const glm::dmat4 to_world = index_to_world(layer);
    tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t i) {
        progress.throw_if_cancelled();
        const std::array<glm::dvec3, 8> corners = corners_of(boxes[i], to_world);
        const auto removes_all = [&](const ClipPlane& plane) {
            return std::ranges::all_of(corners,
                                       [&](const glm::dvec3& corner) { return is_cut_away(corner, {&plane, 1}); });
        };
        const glm::vec<3, std::int64_t> first(boxes[i].low + 0.5);
        const glm::vec<3, std::int64_t> size(boxes[i].high - boxes[i].low);
        const VoxelBlock block{{first.x, first.y, first.z}, {size.x, size.y, size.z}};
        if (std::ranges::any_of(planes, removes_all) || (stencil && stencil->fate_of(block) == Fate::erased)) return;
        outline.grow_by(corners.begin(), corners.end());
    });
}

void outline_spheres(const SphereGroup& group, std::span<const ClipPlane> planes, Outline& outline,
                     const Progress& progress) {
    const ShownSpheres shown = shown_spheres(group);
    const std::int64_t run = shown.count / most_sphere_boxes + 1;
    tbb::parallel_for(std::int64_t{0}, shown.count, run, [&](std::int64_t first) {
        progress.throw_if_cancelled();
        Box box;
        for (std::int64_t i = first; i < std::min(first + run, shown.count); ++i) {
            const Sphere sphere = shown.at(i);
            if (is_cut_away(sphere.centre, planes)) continue;
            box.include({sphere.centre - sphere.radius, sphere.centre + sphere.radius});
        }
        add_corners(outline, box, glm::dmat4(1));
    });
}

}  // namespace

Box box_around(std::span<const glm::dvec3> points) {
    Box box;
    for (const glm::dvec3& point : points) box.include(point);
    return box;
}

Box cropped_bounds(const Scene& scene) {
    const Box whole = bounds(scene);
    if (!scene.cuts.crop) return whole;
    const Box common{glm::max(whole.low, scene.cuts.crop->low), glm::min(whole.high, scene.cuts.crop->high)};
    return glm::all(glm::lessThanEqual(common.low, common.high)) ? common : whole;
}

std::vector<glm::dvec3> visible_outline(const Scene& scene, Progress& progress) {
    Outline outline;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible) continue;
        (is_large(layer.voxels->info()) ? outline_large_layer : outline_layer)(scene, layer, outline, progress);
    }
    if (const std::optional<Box>& crop = scene.cuts.crop) {
        for (glm::dvec3& point : outline) point = glm::clamp(point, crop->low, crop->high);
    }
    const std::vector<ClipPlane> planes = cutting_planes(scene);
    for (const SphereGroup& group : scene.spheres) outline_spheres(group, planes, outline, progress);
    return {outline.begin(), outline.end()};
}

}  // namespace raylume
