#pragma once
#include "io/imaging/plane_set.h"

namespace raylume::tiff {

/// Makes a volume of TIFF pages, with the levels of their pyramid if they have one. Large ones stay in their files.
std::shared_ptr<const VoxelSource> open_pages(PlaneSet set, Progress& progress);

}  // namespace raylume::tiff
