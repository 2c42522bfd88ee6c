#pragma once
#include "scene/region_buffer.h"
#include "scene/volume.h"

// The arithmetic of HalvedVolume.
namespace raylume {

/// The voxels of a finer grid in the same box that a region of a grid of `size` covers, wholly or in part.
VoxelRegion covered_region(const VoxelRegion& region, const Extent& size, const Extent& finer_size);

/// Computes `part` of a level into `out`. `finer` holds the covered_region() of that part, and is aligned.
void halve_rows(const VolumeInfo& level, const Extent& finer_size, const std::byte* finer, const VoxelRegion& part,
                const RegionBuffer& out);

}  // namespace raylume
