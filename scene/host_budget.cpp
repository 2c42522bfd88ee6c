#include "scene/host_budget.h"

#include <unistd.h>

#include <atomic>

namespace raylume {
namespace {

std::atomic<std::uint64_t> chosen_bytes = 0;

}  // namespace

std::uint64_t host_budget() {
    static const auto usual = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)) / 5 * 4;
    const std::uint64_t chosen = chosen_bytes;
    return chosen > 0 ? chosen : usual;
}

void set_host_budget(std::optional<std::uint64_t> bytes) { chosen_bytes = bytes.value_or(0); }

}  // namespace raylume
