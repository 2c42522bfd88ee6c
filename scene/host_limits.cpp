#include "scene/host_limits.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

namespace raylume {
namespace {

namespace fs = std::filesystem;

constexpr const char* usual_mounts = "/sys/fs/cgroup";
constexpr const char* own_membership = "/proc/self/cgroup";

/// The numbers at the start of a file. "max" and -1, which mean no limit, are none.
std::vector<std::uint64_t> numbers_in(const fs::path& path) {
    std::vector<std::uint64_t> numbers;
    std::ifstream file(path);
    for (std::string word; file >> word;) {
        std::uint64_t number = 0;
        std::from_chars(word.data(), word.data() + word.size(), number);
        if (number == 0) break;
        numbers.push_back(number);
    }
    return numbers;
}

/// The folders from `mount` down to the process's group for a controller. Version 2 names no controller.
std::vector<fs::path> groups_of(const std::vector<std::string>& lines, const std::string& controller,
                                const fs::path& mount) {
    std::vector<fs::path> groups{mount};
    for (const std::string& line : lines) {  // Such as "4:cpu,cpuacct:/slurm/job_7".
        const std::size_t first = line.find(':');
        const std::size_t second = line.find(':', first + 1);
        if (second == std::string::npos) continue;
        const std::string listed = ',' + line.substr(first + 1, second - first - 1) + ',';
        if (listed.find(',' + controller + ',') == std::string::npos) continue;
        for (const fs::path& name : fs::path(line.substr(second + 1)).relative_path()) {
            if (name == "..") break;  // The group lies outside what is mounted.
            groups.push_back(groups.back() / name);
        }
        break;
    }
    return groups;
}

const GroupLimits& own_limits() {
    static const GroupLimits limits = read_group_limits(usual_mounts, own_membership);
    return limits;
}

std::uint64_t memory_within(const GroupLimits& limits) {
    const auto physical = static_cast<std::uint64_t>(std::int64_t{::sysconf(_SC_PHYS_PAGES)} * ::sysconf(_SC_PAGESIZE));
    return std::min(physical, limits.memory_bytes.value_or(physical));
}

}  // namespace

GroupLimits read_group_limits(const fs::path& mounts, const fs::path& membership) {
    std::vector<std::string> lines;
    std::ifstream file(membership);
    for (std::string line; std::getline(file, line);) lines.push_back(line);

    GroupLimits limits;
    const auto limit_memory = [&](const fs::path& path) {
        for (const std::uint64_t bytes : numbers_in(path))
            limits.memory_bytes = std::min(bytes, limits.memory_bytes.value_or(bytes));
    };
    const auto limit_cores = [&](std::uint64_t quota, std::uint64_t period) {
        const double cores = static_cast<double>(quota) / static_cast<double>(period);
        limits.cores = std::min(cores, limits.cores.value_or(cores));
    };
    for (const fs::path& group : groups_of(lines, "", mounts)) {
        limit_memory(group / "memory.max");
        limit_memory(group / "memory.high");
        if (const auto times = numbers_in(group / "cpu.max"); times.size() == 2) limit_cores(times[0], times[1]);
    }
    for (const fs::path& group : groups_of(lines, "memory", mounts / "memory"))
        limit_memory(group / "memory.limit_in_bytes");
    for (const fs::path& group : groups_of(lines, "cpu", mounts / "cpu")) {
        for (const std::uint64_t quota : numbers_in(group / "cpu.cfs_quota_us")) {
            for (const std::uint64_t period : numbers_in(group / "cpu.cfs_period_us")) limit_cores(quota, period);
        }
    }
    return limits;
}

std::uint64_t usable_memory() { return memory_within(own_limits()); }

std::uint64_t usable_memory(const fs::path& control_groups) {
    if (control_groups == usual_mounts) return usable_memory();
    return memory_within(read_group_limits(control_groups, own_membership));
}

int usable_threads() {
    const auto cores = static_cast<double>(tbb::info::default_concurrency());
    return static_cast<int>(std::min(cores, std::ceil(own_limits().cores.value_or(cores))));
}

void keep_to_usable_threads() {
    // Without a quota TBB is left alone: starting it costs time.
    if (!own_limits().cores || usable_threads() == tbb::info::default_concurrency()) return;
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                           static_cast<std::size_t>(usable_threads()));
}

}  // namespace raylume
