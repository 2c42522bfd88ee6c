#pragma once
#include <memory>

#include "io/dicom/stack.h"

namespace raylume::dicom {

/// Sets the matrix as if the slices were evenly spaced between the first and the last, which keeps a gantry's tilt.
void place_stack(const Stack& stack, VolumeInfo& info);

/// Returns `slices`, which place_stack() has placed, or if they are not evenly spaced, a resampling of them that is.
std::shared_ptr<const VoxelSource> with_even_slices(const Stack& stack, std::shared_ptr<const VoxelSource> slices);

}  // namespace raylume::dicom
