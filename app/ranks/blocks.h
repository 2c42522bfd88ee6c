#pragma once
// How space is shared among ranks, and what a block takes of each volume and of the picture.
#include <vector>

#include "render/draw_options.h"
#include "render/part.h"
#include "render/pixel_rect.h"

namespace raylume::ranks {

/// Fills all of space with blocks that hold equally many of the visible layers' voxels. Their faces follow the grid of
/// the largest layer. There must be one.
std::vector<Block> split_into_blocks(const Scene& scene, int count);

/// The layer's voxels that rays through the block may read. At least one.
VoxelRegion region_around(const Block& block, const Layer& layer);

/// The pixels of `within` whose rays may meet something in the block. Both lie in a picture of that size.
PixelRect covered_by(const Block& block, const Scene& scene, const PixelRect& within, const glm::ivec2& picture);

}  // namespace raylume::ranks
