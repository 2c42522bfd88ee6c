#pragma once
#include "io/output_store.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// Writes a multiscale OME-Zarr 0.4 into a store that the caller commits. Loads the imaging module.
void write_zarr(const VoxelSource& source, const OutputStore& store, Progress& progress);

/// Whether the grid runs along the world's axes, in their directions: all that OME-Zarr can say of a placement.
inline bool lies_along_axes(const VolumeInfo& info) {
    for (int column = 0; column < 3; ++column) {
        for (int row = 0; row < 3; ++row) {
            const double step = info.index_to_world[column][row];
            if (row == column ? step <= 0 : step != 0) return false;
        }
    }
    return true;
}

}  // namespace raylume
