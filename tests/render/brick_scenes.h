#pragma once
// Volumes and measures for the tests of bricks.
#include <atomic>

#include "render/renderer.h"
#include "scene/byte_units.h"
#include "tests/render/scenes.h"

namespace raylume::test {

/// hills() with ripples a few voxels long, which no coarser level keeps.
double rippled_hills(const glm::dvec3& world);

/// A turned grid of uneven spacing that holds the hills. No side is a multiple of a brick's.
VolumeInfo uneven_grid(VoxelType type);

/// rippled_hills() in 16 bits on that grid.
Scene rippled_scene(Mode mode = Mode::dvr);

/// For uneven_grid() in 16 bits: room for all its bricks of 64 voxels, and for a fifth of its bricks of 8.
inline constexpr DrawOptions all_bricks_fit{.budget_bytes = 8 * mebibyte, .always_bricks = true};
inline constexpr DrawOptions few_bricks_fit{.budget_bytes = 3 * mebibyte / 2, .always_bricks = true};

struct Drawn {
    Image image;
    BrickReport bricks;
};

Drawn draw_reporting(Renderer& renderer, const Scene& scene, const DrawOptions& options, int width = 45,
                     int height = 35);

/// Draws with patience until nothing more is coming.
Drawn draw_until_settled(Renderer& renderer, const Scene& scene, DrawOptions options, int width = 45, int height = 35);

/// Bytes that are 0 but for some balls of 200, and take no memory. It knows where they are.
class Balls final : public VoxelSource {
public:
    Balls(const Extent& size, std::vector<glm::dvec3> centres, double radius)
        : info_{.size = size}, centres_(std::move(centres)), radius_(radius) {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override;

    [[nodiscard]] std::int64_t voxels_read() const { return voxels_read_; }

private:
    VolumeInfo info_;
    std::vector<glm::dvec3> centres_;
    double radius_;
    mutable std::atomic<std::int64_t> voxels_read_ = 0;
};

/// Passes reads on, unless they touch one voxel.
class Damaged final : public VoxelSource {
public:
    Damaged(std::shared_ptr<const VoxelSource> sound, const Extent& voxel) : sound_(std::move(sound)), voxel_(voxel) {}

    [[nodiscard]] const VolumeInfo& info() const override { return sound_->info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

private:
    std::shared_ptr<const VoxelSource> sound_;
    Extent voxel_;
};

}  // namespace raylume::test
