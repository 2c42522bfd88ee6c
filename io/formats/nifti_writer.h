#pragma once
#include "io/output_file.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// Writes NIfTI-1, or NIfTI-2 if the sizes or the geometry need its wider numbers.
void write_nifti(const VoxelSource& source, bool gzip, OutputFile& file, Progress& progress);

}  // namespace raylume
