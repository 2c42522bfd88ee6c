#pragma once
#include <memory>

#include "scene/volume.h"

namespace raylume {

/// A volume held in host memory in its own type: frame after frame, and within a frame channel after channel.
class MemoryVolume final : public VoxelSource {
public:
    /// Allocates the voxels and leaves them unset, so pages cost nothing until they are written.
    explicit MemoryVolume(VolumeInfo info);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

    /// For filling the volume before it is shared.
    [[nodiscard]] std::span<std::byte> bytes();
    [[nodiscard]] std::span<std::byte> bytes(std::int64_t channel, std::int64_t frame);

    template <typename Voxel>
    [[nodiscard]] std::span<Voxel> voxels(std::int64_t channel = 0, std::int64_t frame = 0) {
        const std::span<std::byte> grid = bytes(channel, frame);
        return {reinterpret_cast<Voxel*>(grid.data()), grid.size() / sizeof(Voxel)};
    }

private:
    [[nodiscard]] std::size_t offset_of(std::int64_t channel, std::int64_t frame) const;

    VolumeInfo info_;
    std::size_t grid_bytes_;
    std::unique_ptr<std::byte[]> bytes_;
};

}  // namespace raylume
