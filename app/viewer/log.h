#pragma once
#include <chrono>
#include <string_view>

namespace raylume::viewer {

using Clock = std::chrono::steady_clock;

inline double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// Writes lines to stderr, from any thread.
class Log {
public:
    explicit Log(bool verbose) : verbose_(verbose) {}

    void tell(std::string_view line) const;

    /// Only with `--verbose`, and after the time since the viewer started.
    void trace(std::string_view line) const;

private:
    bool verbose_;
    Clock::time_point start_ = Clock::now();
};

}  // namespace raylume::viewer
