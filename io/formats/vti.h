#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_vti(const Probe& probe);

/// VTK's XML image data. OpenOptions::series names the array.
std::shared_ptr<const VoxelSource> open_vti(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
