#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_legacy_vtk(const Probe& probe);

/// Structured points in VTK's legacy format. OpenOptions::series names the array.
std::shared_ptr<const VoxelSource> open_legacy_vtk(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
