#include "render/residency.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "render/frame_settings.h"
#include "scene/byte_units.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max() / 4;

std::uint64_t bytes_of(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    const auto voxels = static_cast<std::uint64_t>(voxel_count(info.size));
    return std::min(voxels, unlimited / 64) * size_of(widest_format(info.type, layer.kind));
}

/// About what a pool for all its levels takes.
std::uint64_t bricked_bytes_of(const Layer& layer) { return 3 * bytes_of(layer) + 16 * mebibyte; }

/// Without a budget: the most for whole volumes, which leaves room for their grids; and the most if there are pools,
/// which work as well with less and so leave more to other programs.
struct UsualBudget {
    std::uint64_t whole;
    std::uint64_t with_pools;
};

UsualBudget usual_budget(const Device& device, std::uint64_t held) {
    if (!device.info().is_gpu) return {host_budget() / 2, host_budget() / 8 * 3};
    const MemoryUse use = device.memory_use();
    const std::uint64_t free = use.used > 0 ? held + use.total - use.used : device.info().memory_bytes;
    // If the driver gives no figure, an allocation that fails will tell.
    if (free == 0) return {8192 * mebibyte, 1024 * mebibyte};
    return {free / 8 * 7, free / 3 * 2};
}

}  // namespace

bool Residency::Series::is_of(const Layer& layer) const {
    return voxels.lock() == layer.voxels && kind == layer.kind && channel == layer.channel;
}

std::optional<std::uint64_t> Residency::budget() const {
    return lowered_ ? std::min(*lowered_, asked_.value_or(unlimited)) : asked_;
}

void Residency::note_damage(const Layer& layer) {
    std::erase_if(damaged_, [](const Series& series) { return series.voxels.expired(); });
    damaged_.push_back({layer.voxels, layer.kind, layer.channel});
    chosen_for_.reset();
}

bool Residency::must_be_bricked(const Layer& layer) const {
    return always_bricks_ || std::ranges::max(layer.voxels->info().size) > device_.info().largest_3d_texture ||
           cell_count(layer_grid(layer)) > std::numeric_limits<int>::max() ||
           std::ranges::any_of(damaged_, [&](const Series& series) { return series.is_of(layer); });
}

void Residency::choose_anew(std::span<const Layer* const> visible, std::uint64_t held) {
    choice_ = {};
    planned_bytes_ = 0;
    if (visible.empty()) return;
    const UsualBudget usual = usual_budget(device_, held);
    const std::uint64_t with_pools = budget().value_or(usual.with_pools);
    std::uint64_t whole = 0;
    std::uint64_t for_pools = 0;
    for (const Layer* layer : visible) {
        choice_.bricked.push_back(must_be_bricked(*layer));
        if (choice_.bricked.back()) {
            for_pools += bricked_bytes_of(*layer);
        } else {
            whole += bytes_of(*layer);
        }
    }
    if (for_pools > 0 ? whole + std::min(for_pools, with_pools / 2) > with_pools
                      : whole > budget().value_or(usual.whole)) {
        // The largest give way until the rest take only a small share.
        std::vector<std::size_t> order(visible.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return bytes_of(*visible[i]); });
        for (const std::size_t i : order) {
            if (choice_.bricked[i] || whole <= with_pools / 4) continue;
            choice_.bricked[i] = true;
            whole -= bytes_of(*visible[i]);
            for_pools += bricked_bytes_of(*visible[i]);
        }
    }
    const std::uint64_t with_grids = whole + whole / 8;
    choice_.pool_bytes = std::min(for_pools, with_pools - std::min(with_pools, with_grids));
    choice_.spare_bytes = budget() ? with_pools - std::min(with_pools, with_grids + choice_.pool_bytes) : unlimited;
    planned_bytes_ = whole + choice_.pool_bytes;
}

const Residency::Choice& Residency::choose(std::span<const Layer* const> visible, const DrawOptions& options,
                                           std::uint64_t held) {
    const auto matches = [](const Series& series, const Layer* layer) { return series.is_of(*layer); };
    if (chosen_for_ && std::ranges::equal(*chosen_for_, visible, matches) && asked_ == options.budget_bytes &&
        always_bricks_ == options.always_bricks) {
        return choice_;
    }
    // Other volumes, or a new budget, get another try.
    if (asked_ != options.budget_bytes ||
        std::ranges::find_first_of(lowered_for_, visible, matches) == lowered_for_.end()) {
        lowered_.reset();
    }
    asked_ = options.budget_bytes;
    always_bricks_ = options.always_bricks;
    choose_anew(visible, held);
    chosen_for_.emplace();
    for (const Layer* layer : visible) chosen_for_->push_back({layer->voxels, layer->kind, layer->channel});
    return choice_;
}

std::optional<std::string> Residency::lower_budget() {
    const std::uint64_t lower = planned_bytes_ / 3 * 2;
    if (!chosen_for_ || lower < mebibyte) return std::nullopt;
    lowered_ = lower;
    lowered_for_ = *std::exchange(chosen_for_, std::nullopt);
    return fmt::format("{} ran out of memory, so the budget for voxels is now {} MiB", device_.info().name,
                       lower / mebibyte);
}

void Residency::restore_budget() {
    lowered_.reset();
    chosen_for_.reset();
}

}  // namespace raylume
