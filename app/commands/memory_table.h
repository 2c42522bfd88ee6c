#pragma once
// What `bench --memory all` prints.
#include <span>
#include <string>

#include "io/json_text.h"
#include "render/compare_memories.h"

namespace raylume {

Json memory_json(std::span<const MemoryTiming> timings);

/// A row for each mode, with a bar for its kernels' time.
std::string memory_table(std::span<const MemoryTiming> timings);

}  // namespace raylume
