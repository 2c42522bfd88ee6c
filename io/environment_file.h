#pragma once
#include <filesystem>
#include <memory>

#include "scene/image.h"

namespace raylume {

/// As many as 16384x8192.
inline constexpr std::int64_t most_environment_pixels = 1 << 27;

/// Opens a Radiance (.hdr) or OpenEXR (.exr) panorama, or "builtin:sky". While an unchanged file's image is in use it
/// is not read again. Any thread may call it. Throws FileError.
std::shared_ptr<const LinearImage> open_environment(const std::filesystem::path& path);

}  // namespace raylume
