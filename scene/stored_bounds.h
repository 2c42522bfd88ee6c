#pragma once
#include <algorithm>
#include <limits>

#include "scene/volume.h"

namespace raylume {

/// The bounds of no voxels at all.
inline constexpr StoredBounds no_bounds{std::numeric_limits<long double>::infinity(),
                                        -std::numeric_limits<long double>::infinity()};

inline StoredBounds merged(const StoredBounds& a, const StoredBounds& b) {
    const StoredBounds& first = a.least > a.greatest ? no_bounds : a;
    const StoredBounds& second = b.least > b.greatest ? no_bounds : b;
    return {std::min(first.least, second.least), std::max(first.greatest, second.greatest), a.has_gaps || b.has_gaps};
}

/// The exact bounds of `part` of the voxels of `region`.
StoredBounds bounds_of(const VoxelRegion& part, const VoxelRegion& region, const std::byte* voxels, VoxelType type);

StoredBounds bounds_of_voxel(const std::byte* voxel, VoxelType type);

}  // namespace raylume
