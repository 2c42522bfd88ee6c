#pragma once
#include "io/bulk/storage_order.h"
#include "io/formats/nrrd_header.h"

namespace raylume {

/// Works out which axes are space, channels and time, and sets the sizes, placement, unit and colour kind of `info`.
StorageOrder read_nrrd_axes(const NrrdHeader& header, VolumeInfo& info);

}  // namespace raylume
