#include "scene/host_budget.h"

#include <atomic>

#include "scene/host_limits.h"

namespace raylume {
namespace {

std::atomic<std::uint64_t> chosen_bytes = 0;
std::atomic<std::uint64_t (*)()> programs_budget = nullptr;

}  // namespace

std::uint64_t host_budget() {
    if (const auto ask = programs_budget.load()) return ask();
    static const std::uint64_t usual = usable_memory() / 5 * 4;
    const std::uint64_t chosen = chosen_bytes;
    return chosen > 0 ? chosen : usual;
}

void set_host_budget(std::optional<std::uint64_t> bytes) { chosen_bytes = bytes.value_or(0); }

void follow_host_budget(std::uint64_t (*budget)()) { programs_budget = budget; }

}  // namespace raylume
