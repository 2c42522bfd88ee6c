#pragma once
#include "io/formats/reader.h"

namespace raylume {

/// A folder of TIFF or PNG files, or one PNG file. Of several sequences, the largest opens unless the options name one.
std::shared_ptr<const VoxelSource> read_image_stack(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
