#include "scene/memory_volume.h"

#include <cstring>

namespace raylume {

MemoryVolume::MemoryVolume(VolumeInfo info)
    : info_(std::move(info)),
      grid_bytes_(static_cast<std::size_t>(voxel_count(info_.size)) * size_of(info_.type)),
      bytes_(std::make_unique_for_overwrite<std::byte[]>(offset_of(0, info_.frames))) {}

std::size_t MemoryVolume::offset_of(std::int64_t channel, std::int64_t frame) const {
    return static_cast<std::size_t>(frame * info_.channels + channel) * grid_bytes_;
}

std::span<std::byte> MemoryVolume::bytes() { return {bytes_.get(), offset_of(0, info_.frames)}; }

std::span<std::byte> MemoryVolume::bytes(std::int64_t channel, std::int64_t frame) {
    return bytes().subspan(offset_of(channel, frame), grid_bytes_);
}

void MemoryVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    const std::size_t voxel_bytes = size_of(info_.type);
    const std::size_t row_bytes = static_cast<std::size_t>(region.size[0]) * voxel_bytes;
    const std::byte* grid = bytes_.get() + offset_of(region.channel, region.frame);
    std::byte* row = out.data();
    for (std::int64_t z = region.first[2]; z < region.first[2] + region.size[2]; ++z) {
        for (std::int64_t y = region.first[1]; y < region.first[1] + region.size[1]; ++y, row += row_bytes) {
            const auto first = static_cast<std::size_t>((z * info_.size[1] + y) * info_.size[0] + region.first[0]);
            std::memcpy(row, grid + first * voxel_bytes, row_bytes);
        }
    }
}

}  // namespace raylume
