#pragma once
#include "io/formats/reader.h"

namespace raylume {

/// OME-Zarr images, plates and labels, and plain Zarr arrays. Chunks are decoded when they are first read.
std::shared_ptr<const VoxelSource> read_zarr(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
