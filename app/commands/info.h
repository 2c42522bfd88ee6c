#pragma once
#include <filesystem>

#include "scene/open_options.h"

namespace raylume {

struct InfoOptions {
    std::filesystem::path input;
    OpenOptions open;
    bool json = false;
};

int run_info(const InfoOptions& options);

}  // namespace raylume
