#include "io/bulk/memory_limit.h"

#include "scene/host_limits.h"

namespace raylume {

std::uint64_t memory_limit(const std::filesystem::path& control_groups) { return usable_memory(control_groups); }

}  // namespace raylume
