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

    /// Takes those voxels of another region that lie in this one.
    void copy_from(const VoxelRegion& other, const std::byte* voxels) const;
};

/// Empty if they do not meet. The channel and frame are those of `a`.
VoxelRegion overlap_of(const VoxelRegion& a, const VoxelRegion& b);

/// In a grid of cells of one size, the places of those that a region touches.
VoxelRegion cells_around(const VoxelRegion& region, const Extent& cell);

/// The voxels of one such cell, without what overhangs a volume of `size`.
VoxelRegion cell_at(const Extent& place, const Extent& cell, const Extent& size);

/// Goes in storage order.
template <typename Visit>
void for_each_place(const VoxelRegion& box, Visit visit) {
    for (std::int64_t z = box.first[2]; z < box.first[2] + box.size[2]; ++z) {
        for (std::int64_t y = box.first[1]; y < box.first[1] + box.size[1]; ++y) {
            for (std::int64_t x = box.first[0]; x < box.first[0] + box.size[0]; ++x) visit(Extent{x, y, z});
        }
    }
}

/// The bytes of the one value that bounds leave room for, if so. Gaps alone count as NaN.
std::optional<std::array<std::byte, 8>> only_voxel(const std::optional<StoredBounds>& bounds, VoxelType type);

/// Cuts a region of two or more voxels across its longest side, but lets rows be `row_favour` times as long.
std::array<VoxelRegion, 2> halves_of(const VoxelRegion& region, std::int64_t row_favour = 4);

}  // namespace raylume
