#pragma once
#include <vector>

#include "scene/volume.h"

// The shape of a resolution pyramid. All its levels fill the same outer box.
namespace raylume {

/// The bricks that a grid is cut into: 64³, or wider ones of no more voxels where the grid is thin.
Extent brick_size(const Extent& grid);

/// The size of the level that follows one of `size` in the box of `info`: its finest axes are halved, rounding up.
Extent halved_size(const VolumeInfo& info, Extent size);

/// The sizes of the levels, from the volume's own down to one brick.
std::vector<Extent> pyramid_sizes(const VolumeInfo& info);

/// Takes the indices of a grid of `coarse` voxels to those of a grid of `fine` voxels in the same box.
glm::dmat4 coarse_to_fine(const Extent& coarse, const Extent& fine);

}  // namespace raylume
