#pragma once
#include <cstdint>
#include <filesystem>

namespace raylume {

/// usable_memory(), by the control groups that are mounted at `control_groups`.
std::uint64_t memory_limit(const std::filesystem::path& control_groups = "/sys/fs/cgroup");

}  // namespace raylume
