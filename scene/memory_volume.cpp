#include "scene/memory_volume.h"

#include "scene/copy_region.h"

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
    copy_region(bytes_.get() + offset_of(region.channel, region.frame), info_, region, out);
}

}  // namespace raylume
