#pragma once
#include <chrono>

namespace raylume {

/// Calls `work` and returns the wall time that it took.
double milliseconds_of(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace raylume
