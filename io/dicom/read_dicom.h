#pragma once
#include "io/formats/reader.h"

namespace raylume {

/// Reads the series that the options name; otherwise the one that a file belongs to, or the largest in a folder.
std::shared_ptr<const VoxelSource> read_dicom(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
