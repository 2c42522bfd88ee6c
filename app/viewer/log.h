#pragma once
#include <string_view>

#include "render/stopwatch.h"

namespace raylume::viewer {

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
