#pragma once
#include <memory>
#include <vector>

#include "scene/volume.h"

namespace raylume {

using Levels = std::vector<std::shared_ptr<const VoxelSource>>;

/// A volume and ever coarser ones: its own as far as they serve, and then computed ones, until no side is above
/// `top_side`. It reads no voxels.
///
/// Along each axis a level's spacing is the one before times 1, 2, 4 or 8, give or take the rounding of its size; its
/// `index_to_world` says exactly. Counted in its own voxels, it strays by at most 1.5 from where that power of two
/// would put it, and not at all along an axis that was never reduced. Type, slope, channels and frames are the same.
Levels levels_of(const std::shared_ptr<const VoxelSource>& volume, std::int64_t top_side);

}  // namespace raylume
