#pragma once
#include <cstdint>
#include <vector>

#include "scene/erasing/shares.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// Where to look in a large volume, so that a few hundred chunks tell how its values are spread.
///
/// What is known to be constant is set aside. The rest is cut into cells, which a coarse level of the file sorts into
/// bins by their mean. Every bin gets a patch, however rare it is. The patches are of the finest level, since means
/// shrink the range of the values and hide specks.
struct Survey {
    struct Constant {
        double value = 0;  ///< As the layer reads it. May be NaN.
        double voxels = 0;
    };
    struct Cell {
        VoxelBlock block;
        std::size_t bin = 0;
    };
    struct Patch {
        VoxelBlock block;   ///< At most a usual chunk.
        VoxelBlock slices;  ///< A few thousand of its voxels.
        double voxels = 0;  ///< How many of the volume's it stands for.
        std::size_t bin = 0;
    };

    static constexpr std::size_t bins = 64;

    std::vector<VoxelBlock> occupied;
    std::vector<Constant> unoccupied;  ///< All that lies outside those.
    std::vector<Cell> cells;
    std::vector<Patch> patches;
    std::vector<Constant> constants;  ///< What is unoccupied, and an estimate of the rest that no patch stands for.
};

/// The same for the same file, whatever is cached. Reads at most a small level of it. Throws Cancelled.
Survey survey_of(const Layer& layer, Progress& progress);

/// Patches of at most a usual chunk that hold each voxel of the blocks once.
std::vector<Survey::Patch> patches_covering(std::vector<VoxelBlock> blocks);

}  // namespace raylume
