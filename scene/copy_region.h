#pragma once
#include <cstring>

#include "scene/volume.h"

namespace raylume {

/// What VoxelSource::read() does when the region's channel and frame lie in memory at `grid`, x fastest.
inline void copy_region(const std::byte* grid, const VolumeInfo& info, const VoxelRegion& region,
                        std::span<std::byte> out) {
    const std::size_t voxel_bytes = size_of(info.type);
    const std::size_t row_bytes = static_cast<std::size_t>(region.size[0]) * voxel_bytes;
    std::byte* row = out.data();
    for (std::int64_t z = region.first[2]; z < region.first[2] + region.size[2]; ++z) {
        for (std::int64_t y = region.first[1]; y < region.first[1] + region.size[1]; ++y, row += row_bytes) {
            const auto first = static_cast<std::size_t>((z * info.size[1] + y) * info.size[0] + region.first[0]);
            std::memcpy(row, grid + first * voxel_bytes, row_bytes);
        }
    }
}

}  // namespace raylume
