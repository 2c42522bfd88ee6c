#pragma once
#include "app/commands/picture.h"

namespace raylume {

struct BenchOptions {
    PictureOptions picture;
    int frames = 36;
    std::optional<std::filesystem::path> output;
    bool compare_memories = false;  ///< Also times each memory mode.
    bool json = false;
};

int run_bench(const BenchOptions& options);

}  // namespace raylume
