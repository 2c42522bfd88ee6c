#pragma once
#include "io/output_file.h"
#include "scene/image.h"

namespace raylume {

/// Writes an OpenEXR file of 32-bit floats: red, green, blue and alpha. The caller commits it.
void write_exr(const LinearImage& image, OutputFile& file);

}  // namespace raylume
