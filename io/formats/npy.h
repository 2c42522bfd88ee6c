#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_npy(const Probe& probe);

/// A NumPy array whose last three spatial axes are z, y, x, whichever order it is stored in.
std::shared_ptr<const VoxelSource> open_npy(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
