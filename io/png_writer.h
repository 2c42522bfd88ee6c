#pragma once
#include <filesystem>

#include "io/output_file.h"
#include "scene/image.h"
#include "scene/progress.h"

namespace raylume {

/// Writes an 8-bit PNG, with an alpha channel only if some pixel is not opaque. The caller commits the file.
void write_png(const Image& image, OutputFile& file);
void write_png(const Image& image, OutputFile& file, Progress& progress);

/// Writes and commits. On failure an older file stays whole.
void save_png(const Image& image, const std::filesystem::path& path);

}  // namespace raylume
