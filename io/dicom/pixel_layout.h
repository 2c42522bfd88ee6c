#pragma once
#include "io/dicom/dataset_file.h"
#include "io/dicom/instance.h"

namespace raylume::dicom {

/// Sets the format, codec and palette of `instance`, and makes its frames, once it is clear that the file holds their
/// data. Throws Error.
void read_pixel_layout(DatasetFile& file, Instance& instance);

}  // namespace raylume::dicom
