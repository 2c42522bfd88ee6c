#pragma once
#include <chrono>

namespace raylume {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

inline double milliseconds_since(Clock::time_point start) { return Milliseconds(Clock::now() - start).count(); }

/// Calls `work` and returns the wall time that it took.
double milliseconds_of(const auto& work) {
    const Clock::time_point start = Clock::now();
    work();
    return milliseconds_since(start);
}

}  // namespace raylume
