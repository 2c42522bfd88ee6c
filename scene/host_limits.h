#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>

// What this process may use of the computer.
namespace raylume {

/// The tightest limits of a process's control groups and of all groups above them, in version 1 or 2.
struct GroupLimits {
    std::optional<std::uint64_t> memory_bytes;
    std::optional<double> cores;
};

/// `membership` lists the groups as /proc/self/cgroup does. A container may see its own at the root of `mounts`.
GroupLimits read_group_limits(const std::filesystem::path& mounts, const std::filesystem::path& membership);

/// The computer's memory in bytes, or less if a control group says so.
std::uint64_t usable_memory();
std::uint64_t usable_memory(const std::filesystem::path& control_groups);

/// The cores that this process may run on, or fewer if its control group has the time for fewer.
int usable_threads();

/// Keeps all parallel loops to usable_threads() from now on. A program calls it once, before it starts work.
void keep_to_usable_threads();

}  // namespace raylume
