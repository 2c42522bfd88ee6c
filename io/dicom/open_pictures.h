#pragma once
#include <memory>

#include "io/dicom/stack.h"
#include "scene/progress.h"

namespace raylume::dicom {

/// Decodes the stack's pictures into memory or, past the host's budget, leaves them in their files until they are
/// read. The stack points into `instances`. With `rescale`, the volume is of floats and takes the rescaled values.
std::shared_ptr<const VoxelSource> open_pictures(VolumeInfo info, const Stack& stack, bool rescale,
                                                 std::shared_ptr<const std::vector<Instance>> instances,
                                                 Progress& progress);

}  // namespace raylume::dicom
