#pragma once
#include <functional>
#include <stop_token>

#include "io/pyramid/tile_store.h"

namespace raylume {

/// What a pyramid is built of: one channel of one frame.
struct PyramidSource {
    std::shared_ptr<const VoxelSource> voxels;
    VolumeKind kind = VolumeKind::scalar;
    std::int64_t channel = 0;
    std::int64_t frame = 0;
};

/// Fills a new store, in one pass over the source, slab by slab. Tells `report` the share that is done. What cannot be
/// read counts as zero or NaN, and makes the result false. Throws Cancelled or TileFailure.
bool build_tiles(const PyramidSource& source, TileStore& tiles, const std::stop_token& stop,
                 const std::function<void(double)>& report);

}  // namespace raylume
