#include "tests/render/brick_scenes.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "scene/error.h"

namespace raylume::test {
namespace {

glm::dvec3 as_vector(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

double distance_to(const VoxelRegion& region, const glm::dvec3& point) {
    const glm::dvec3 first = as_vector(region.first);
    return glm::distance(point, glm::clamp(point, first, first + as_vector(region.size) - 1.0));
}

}  // namespace

double rippled_hills(const glm::dvec3& world) {
    return hills(world) * (0.8 + 0.2 * std::sin(5 * world.x) * std::sin(4 * world.y + 3 * world.z));
}

VolumeInfo uneven_grid(VoxelType type) { return grid({91, 67, 50}, type, oblique() * spaced({0.27, 0.33, 0.45})); }

Scene rippled_scene(Mode mode) {
    static const Layer layer = [] {
        VolumeInfo info = uneven_grid(VoxelType::uint16);
        info.slope = 1.0 / 256;
        Layer made = layer_of(info, [](const glm::dvec3& p) { return 256 * rippled_hills(p); }, hill_colours());
        made.iso = 70;
        return made;
    }();
    return {.mode = mode,
            .background = glm::dvec3(0.1, 0.05, 0.2),
            .camera = {.position = {18, -37, 15}},
            .volumes = {layer}};
}

Drawn draw_reporting(Renderer& renderer, const Scene& scene, const DrawOptions& options, int width, int height) {
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(width, height);
    Progress progress;
    const FrameReport report = renderer.draw(scene, options, *canvas, progress);
    return {canvas->read(), report.bricks};
}

Drawn draw_until_settled(Renderer& renderer, const Scene& scene, DrawOptions options, int width, int height) {
    options.patience_ms = 10'000;
    for (int frame = 0; frame < 100; ++frame) {
        Drawn drawn = draw_reporting(renderer, scene, options, width, height);
        if (drawn.bricks.coming == 0) return drawn;
    }
    ADD_FAILURE() << "detail keeps coming";
    return draw_reporting(renderer, scene, options, width, height);
}

void Balls::read(const VoxelRegion& region, std::span<std::byte> out) const {
    voxels_read_ += voxel_count(region.size);
    std::ranges::fill(out, std::byte{0});
    for (const glm::dvec3& centre : centres_) {
        if (distance_to(region, centre) > radius_) continue;
        const glm::dvec3 place = centre - as_vector(region.first);
        for (std::int64_t row = 0; row < region.size[1] * region.size[2]; ++row) {
            const double aside =
                glm::distance(glm::dvec2(row % region.size[1], row / region.size[1]), {place.y, place.z});
            if (aside > radius_) continue;
            const double reach = std::sqrt(radius_ * radius_ - aside * aside);
            const auto at = [&](double x) {
                return out.begin() + row * region.size[0] +
                       std::clamp<std::int64_t>(std::llround(x), 0, region.size[0]);
            };
            std::fill(at(std::ceil(place.x - reach)), at(std::floor(place.x + reach) + 1), std::byte{200});
        }
    }
}

std::optional<StoredBounds> Balls::known_bounds(const VoxelRegion& region) const {
    const auto reaches = [&](const glm::dvec3& centre) { return distance_to(region, centre) <= radius_; };
    return StoredBounds{0, std::ranges::any_of(centres_, reaches) ? 200.0L : 0.0L};
}

void Damaged::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (distance_to(region, as_vector(voxel_)) == 0) throw FileError("scan.zarr/0/1/2", "is cut short");
    sound_->read(region, out);
}

}  // namespace raylume::test
