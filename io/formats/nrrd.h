#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_nrrd(const Probe& probe);

/// Attached or detached NRRD, and 3D Slicer's segmentations and sequences.
std::shared_ptr<const VoxelSource> open_nrrd(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
