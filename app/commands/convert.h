#pragma once
#include <filesystem>

#include "scene/open_options.h"

namespace raylume {

struct ConvertOptions {
    std::filesystem::path input;
    std::filesystem::path output;
    OpenOptions open;
};

int run_convert(const ConvertOptions& options);

}  // namespace raylume
