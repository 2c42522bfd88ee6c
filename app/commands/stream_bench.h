#pragma once
#include "app/commands/bench.h"

namespace raylume {

/// A turn of three seconds.
inline constexpr int usual_stream_frames = 180;

/// `bench --stream`: what a user of the viewer waits for, who opens a volume, turns it at once, and stops.
int run_stream_bench(const BenchOptions& options);

}  // namespace raylume
