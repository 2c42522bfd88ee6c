#pragma once
#include "io/output_file.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// Writes attached, gzipped NRRD. The format has no slope and intercept, so they are applied.
void write_nrrd(const VoxelSource& source, OutputFile& file, Progress& progress);

}  // namespace raylume
