#pragma once
#include "io/formats/reader.h"

namespace raylume {

bool is_mrc(const Probe& probe);

/// MRC and CCP4 maps, gzipped or not, placed in the frame of their atomic model.
std::shared_ptr<const VoxelSource> open_mrc(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
