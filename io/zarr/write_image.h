#pragma once
#include "io/formats/zarr_writer.h"

namespace raylume::zarr {

/// The work of write_zarr(). Beyond what the source holds, it needs 32 MiB for each thread and 256 MiB of chunks.
void write_image(const VoxelSource& source, const OutputStore& store, Progress& progress);

}  // namespace raylume::zarr
