#include "app/viewer/log.h"

#include <fmt/format.h>

#include <cstdio>

namespace raylume::viewer {

void Log::tell(std::string_view line) const { std::fputs(fmt::format("raylume: {}\n", line).c_str(), stderr); }

void Log::trace(std::string_view line) const {
    if (verbose_) tell(fmt::format("{:8.1f} ms: {}", milliseconds_since(start_), line));
}

}  // namespace raylume::viewer
