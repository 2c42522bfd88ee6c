#pragma once
#include "io/imaging/plane_set.h"

namespace raylume::tiff {

/// Decodes TIFF pages into memory on all cores, or leaves contiguous ones in their file to be read on demand.
std::shared_ptr<const VoxelSource> decode_planes(PlaneSet set, Progress& progress);

}  // namespace raylume::tiff
