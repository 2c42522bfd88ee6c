#pragma once
#include "io/formats/nifti_header.h"
#include "scene/volume.h"

namespace raylume {

/// Places a volume by the sform, else the qform, else the voxel size alone. `info.size` must be set.
void read_nifti_placement(const NiftiHeader& header, VolumeInfo& info);

/// Sets the sform, the voxel size and, unless the grid is sheared, the qform.
void write_nifti_placement(const VolumeInfo& info, NiftiHeader& header);

}  // namespace raylume
