#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_metaimage(const Probe& probe);

/// MetaImage, with its voxels attached, detached or in a list of files.
std::shared_ptr<const VoxelSource> open_metaimage(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
