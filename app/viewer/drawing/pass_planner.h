#pragma once
#include <cstdint>
#include <optional>

#include "render/draw_options.h"

namespace raylume::viewer {

/// The picture that the window wants, and how soon.
struct PictureGoal {
    int width = 0;
    int height = 0;
    double budget_ms = 33;  ///< The longest that a frame should take while the scene changes.
    int rays_at_rest = 8;
    bool continuous = false;  ///< Draws the full frame again and again, in place of adding rays.

    bool operator==(const PictureGoal&) const = default;
};

/// How a picture stands with the volumes that are drawn from bricks.
enum class BrickState : std::uint8_t {
    none,         ///< There are none.
    coming,       ///< Detail is on its way.
    building,     ///< Coarse levels are rough until their pyramid is built.
    overflowing,  ///< The view wants more than fits at once, and has yet to be drawn in parts.
    whole,
    in_parts,  ///< It is whole, but each further pass loads all its bricks again.
    capped,    ///< It is coarser than the view wants, and stays so.
};

/// One call of Renderer::draw().
struct Pass {
    int width = 0;
    int height = 0;
    int first_sample = 0;
    int samples = 1;
    bool keep_samples = false;
    bool shows_again = false;               ///< The device already has these samples, and casts no ray.
    std::optional<double> patience_ms = 0;  ///< For bricks. Unset, it waits for all of them.
    BrickState bricks = BrickState::none;   ///< Once it is drawn.

    /// Sets `bricks` from the report of this pass.
    void note(const BrickReport& report);

    [[nodiscard]] bool awaits_detail() const {
        return bricks == BrickState::coming || bricks == BrickState::building || bricks == BrickState::overflowing;
    }
    [[nodiscard]] int rays() const { return first_sample + samples; }
    [[nodiscard]] bool fills(const PictureGoal& goal) const { return width == goal.width && height == goal.height; }
    [[nodiscard]] bool completes(const PictureGoal& goal) const {
        return fills(goal) && !goal.continuous && !awaits_detail() && rays() >= goal.rays_at_rest;
    }
};

/// Chooses passes from the speed of earlier ones: first what fits the budget, then full size, then the
/// detail of bricks, then more rays.
class PassPlanner {
public:
    /// For another scene or device. Until it is measured, a GPU is trusted with the full size.
    void reset(bool is_gpu);
    void record(const Pass& pass, double milliseconds);

    /// The answer to a change.
    [[nodiscard]] Pass first_pass(const PictureGoal& goal);
    /// What improves on `before`, if anything does.
    [[nodiscard]] std::optional<Pass> next_pass(const PictureGoal& goal, const Pass& before) const;

private:
    [[nodiscard]] double full_frame_ms(const PictureGoal& goal) const;

    std::optional<double> ms_per_ray_;
    double reduction_ = 1;
};

}  // namespace raylume::viewer
