#pragma once
#include <cstdint>
#include <filesystem>

namespace raylume {

/// The computer's memory in bytes, or less in a container, which sees its own limit at the root of `control_groups`.
std::uint64_t memory_limit(const std::filesystem::path& control_groups = "/sys/fs/cgroup");

}  // namespace raylume
