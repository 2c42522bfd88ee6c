#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_nifti(const Probe& probe);

/// NIfTI-1, NIfTI-2 and Analyze 7.5, as one file or as either file of a pair, gzipped or not.
std::shared_ptr<const VoxelSource> open_nifti(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
