#pragma once
#include <array>
#include <optional>
#include <span>

#include "scene/volume.h"

namespace raylume {

/// The memory that a read of `region` fills, for filling it part by part.
struct RegionBuffer {
    VoxelRegion region;
    std::size_t voxel_bytes = 1;
    std::byte* bytes = nullptr;

    /// Takes indices of the volume, not of the region.
    [[nodiscard]] std::byte* at(const Extent& voxel) const {
        const std::int64_t row = (voxel[2] - region.first[2]) * region.size[1] + voxel[1] - region.first[1];
        return bytes + static_cast<std::size_t>(row * region.size[0] + voxel[0] - region.first[0]) * voxel_bytes;
    }

    /// Sets each voxel of a part to the one given.
    void fill(const VoxelRegion& part, const std::byte* voxel) const;
};

/// The bytes of the one value that bounds leave room for, if so. Gaps alone count as NaN.
std::optional<std::array<std::byte, 8>> only_voxel(const std::optional<StoredBounds>& bounds, VoxelType type);

/// Cuts a region of two or more voxels across its longest side, but keeps rows somewhat longer than the rest.
std::array<VoxelRegion, 2> halves_of(const VoxelRegion& region);

}  // namespace raylume
