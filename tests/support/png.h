#pragma once
#include <filesystem>

#include "scene/image.h"

namespace raylume::test {

Image read_png(const std::filesystem::path& path);

}  // namespace raylume::test
