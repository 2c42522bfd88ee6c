#pragma once
#include "app/commands/picture.h"
#include "io/json_text.h"

namespace raylume {

struct BenchOptions {
    PictureOptions picture;
    int frames = 36;
    std::optional<std::filesystem::path> output;
    bool compare_memories = false;  ///< Also times each memory mode.
    bool json = false;
    bool play = false;    ///< Goes through the time steps in place of turning the camera.
    bool stream = false;  ///< Draws as the viewer does, with the bricks that have arrived.
};

double median(std::vector<double> values);

/// The process's peak resident memory so far.
double peak_host_mib();

/// One row for each figure that is not null.
std::string figures_table(const Json& figures);

int run_bench(const BenchOptions& options);

}  // namespace raylume
