#pragma once
#include "io/imaging/plane_set.h"

namespace raylume::stack {

PlaneSet describe_png(const std::filesystem::path& path);

/// Decodes a file a plane on all cores. Grey slices may lie among coloured ones, as optimisers leave them.
std::shared_ptr<const VoxelSource> decode_png_planes(PlaneSet set, Progress& progress);

}  // namespace raylume::stack
