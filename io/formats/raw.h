#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_named_raw(const Probe& probe);

/// Voxels with no header, laid out as the options or else the file's name say. Throws RawLayoutNeeded if neither does.
std::shared_ptr<const VoxelSource> open_raw(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
