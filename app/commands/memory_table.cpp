#include "app/commands/memory_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "render/memory_modes.h"

namespace raylume {

Json memory_json(std::span<const MemoryTiming> timings) {
    Json list = Json::array();
    for (const MemoryTiming& timing : timings) {
        Json entry{{"memory", memory_name(timing.memory)}};
        if (timing.refusal.empty()) {
            entry["used"] = memory_name(timing.used);
            entry["upload_ms"] = timing.upload_ms;
            entry["build_ms"] = timing.build_ms;
            entry["kernel_ms"] = timing.kernel_ms;
            entry["read_back_ms"] = timing.read_back_ms;
            entry["same_pixels"] = timing.same_pixels;
        } else {
            entry["error"] = timing.refusal;
        }
        list.push_back(std::move(entry));
    }
    return list;
}

std::string memory_table(std::span<const MemoryTiming> timings) {
    constexpr double longest_bar = 24;
    const double slowest = std::ranges::max(timings, {}, &MemoryTiming::kernel_ms).kernel_ms;
    std::string text =
        fmt::format("\n{:<16}{:>10}{:>10}{:>11}{:>11}\n", "memory (ms)", "upload", "build", "read-back", "kernel");
    for (const MemoryTiming& timing : timings) {
        text +=
            fmt::format("{:<16}", memory_label(timing.memory, timing.refusal.empty() ? timing.used : timing.memory));
        if (!timing.refusal.empty()) {
            text += timing.refusal + '\n';
            continue;
        }
        const double share = slowest > 0 ? timing.kernel_ms / slowest : 0;
        const std::string bar(static_cast<std::size_t>(std::ceil(longest_bar * share)), '#');
        text += fmt::format("{:>10.3f}{:>10.3f}{:>11.3f}{:>11.3f}  {}{}\n", timing.upload_ms, timing.build_ms,
                            timing.read_back_ms, timing.kernel_ms, bar, timing.same_pixels ? "" : "  (other pixels)");
    }
    return text;
}

}  // namespace raylume
