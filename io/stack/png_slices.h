#pragma once
#include "io/imaging/plane_set.h"

namespace raylume::stack {

PlaneSet describe_png(const std::filesystem::path& path);

/// Each file is a plane. Grey slices may lie among coloured ones, as optimisers leave them.
std::shared_ptr<const VoxelSource> open_png_planes(PlaneSet set, Progress& progress);

}  // namespace raylume::stack
