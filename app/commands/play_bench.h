#pragma once
#include "app/commands/bench.h"

namespace raylume {

/// Times two passes through the time steps of the inputs: the first from the file, the second from what was kept.
int run_play_bench(const BenchOptions& options);

}  // namespace raylume
