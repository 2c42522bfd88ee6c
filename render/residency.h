#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/device.h"
#include "render/draw_options.h"

namespace raylume {

/// Decides which of the visible layers are drawn from bricks, and how much memory their pools get.
class Residency {
public:
    struct Choice {
        std::vector<bool> bricked;  ///< For each visible layer.
        std::uint64_t pool_bytes = 0;
        std::uint64_t spare_bytes = 0;  ///< What the layers leave of the budget.
    };

    explicit Residency(const Device& device) : device_(device) {}

    /// `held` is what the renderer would free for them. The choice stands while the layers and the options do.
    const Choice& choose(std::span<const Layer* const> visible, const DrawOptions& options, std::uint64_t held);

    /// The one asked for, or less if memory ran out.
    [[nodiscard]] std::optional<std::uint64_t> budget() const;

    /// From now on it is drawn from bricks, which can go around what cannot be read.
    void note_damage(const Layer& layer);

    /// After an allocation has failed. Returns what to tell the user, or nothing if less would not help.
    std::optional<std::string> lower_budget();
    void restore_budget();

private:
    struct Series {
        std::weak_ptr<const VoxelSource> voxels;
        VolumeKind kind;
        std::int64_t channel;

        [[nodiscard]] bool is_of(const Layer& layer) const;
    };

    [[nodiscard]] bool must_be_bricked(const Layer& layer) const;
    void choose_anew(std::span<const Layer* const> visible, std::uint64_t held);

    const Device& device_;
    std::optional<std::vector<Series>> chosen_for_;
    std::vector<Series> damaged_;
    std::vector<Series> lowered_for_;
    std::optional<std::uint64_t> asked_;
    std::optional<std::uint64_t> lowered_;
    bool always_bricks_ = false;
    std::uint64_t planned_bytes_ = 0;
    Choice choice_;
};

}  // namespace raylume
