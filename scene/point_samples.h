#pragma once
#include "scene/region_buffer.h"

namespace raylume {

/// Fills `part` of a coarser grid of `size`, in the same box as `source`, with the voxel at the centre of each of its
/// own. Reads with read_quickly(), and returns false if that ever does.
bool take_points(const VoxelSource& source, const Extent& size, const VoxelRegion& part, const RegionBuffer& out);

}  // namespace raylume
