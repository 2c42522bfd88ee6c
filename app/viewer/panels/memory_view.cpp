#include "app/viewer/panels/memory_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "scene/byte_units.h"
#include "scene/host_budget.h"

namespace raylume::viewer {
namespace {

/// Unset, it is chosen from the memory that there is.
using Budget = std::optional<std::uint64_t>;

/// A list and no slider, since each change empties the pool. Returns whether the user has changed it.
bool choose_budget(const char* label, Budget& budget, std::uint64_t most, std::string_view tip) {
    std::set<Budget> sizes{std::nullopt, budget};
    for (std::uint64_t size = 64 * mebibyte; size <= most; size *= 2) sizes.insert(size);
    const std::vector<Budget> offered(sizes.begin(), sizes.end());
    std::vector<std::string> entries;
    entries.reserve(offered.size());
    for (const Budget& size : offered) entries.push_back(size ? byte_size(*size) : "Automatic");
    const auto chosen = static_cast<std::size_t>(std::ranges::find(offered, budget) - offered.begin());
    const std::optional<std::size_t> picked = choice(label, entries, chosen, tip);
    if (picked) budget = offered[*picked];
    return picked.has_value();
}

void draw_share(std::uint64_t part, std::uint64_t whole) {
    ImGui::ProgressBar(whole > 0 ? static_cast<float>(part) / static_cast<float>(whole) : 0, {-1, em(0.3F)}, "");
}

void draw_use(const MemoryUse& memory) {
    fact("This scene", byte_size(memory.ours));
    tooltip("Voxels, grids and caches on the device.");
    if (memory.total == 0) return;
    if (memory.used == 0) return fact("In all", byte_size(memory.total));
    fact("In use", fmt::format("{} of {}", byte_size(memory.used), byte_size(memory.total)));
    tooltip("By all programs.");
    draw_share(memory.used, memory.total);
}

void draw_pool(const BrickReport& bricks) {
    heading("Bricks");
    fact("Held", fmt::format("{} of {}", bricks.held, bricks.slots));
    name_control("Bricks held");
    tooltip("A volume that exceeds the budget is drawn from a pool of bricks. Those used longest ago make way.");
    draw_share(static_cast<std::uint64_t>(bricks.held), static_cast<std::uint64_t>(bricks.slots));
    fact("This view",
         bricks.parts > 1 ? fmt::format("drawn in {} parts", bricks.parts) : fmt::format("needs {}", bricks.wanted));
    tooltip("The bricks that its rays ask for. If they do not fit at once, the still picture is drawn in parts.");
    fact("Finest level", bricks.level == 0 ? "0, the file's own voxels" : fmt::to_string(bricks.level));
    tooltip("Each level is coarser than the one before. A view takes no more detail than its pixels can show.");
}

void draw_damage(const std::vector<Gap>& gaps) {
    std::set<std::string_view> messages;
    for (const Gap& gap : gaps) messages.insert(gap.message);
    heading("Cannot be read");
    begin_list("damage", em(8));
    for (const std::string_view message : messages) remark(icon::warning, message, colour::warning);
    ImGui::EndChild();
    name_control("Damaged files");
}

}  // namespace

void MemoryView::draw() {
    heading("Memory");
    draw_use(session_.device()->memory);
    draw_budgets();
    if (!session_.frame()) return;
    const BrickReport& bricks = session_.frame()->report.bricks;
    if (bricks.layers > 0) draw_pool(bricks);
    if (!bricks.gaps.empty()) draw_damage(bricks.gaps);
}

void MemoryView::draw_budgets() {
    heading("Budgets for voxels");
    constexpr std::uint64_t plenty = 65536 * mebibyte;
    const std::uint64_t on_device = session_.device()->info.memory_bytes;
    choose_budget("On device", session_.draw.budget_bytes, on_device > 0 ? on_device : plenty,
                  "The most that voxels may take on the device. A larger volume is drawn from bricks.");
    Budget host = host_budget();
    if (!choose_budget("On host", host, std::max(*host, plenty),
                       "The most that voxels may take in the computer's main memory.")) {
        return;
    }
    // As a task, so that the picture is drawn anew within it.
    session_.run_task("Cannot set the budget", [host](Painter& /*painter*/, Progress& /*progress*/) {
        set_host_budget(host);
        return Mailbox::Letter();
    });
}

}  // namespace raylume::viewer
