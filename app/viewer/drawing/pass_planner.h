#pragma once
#include <optional>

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

/// One call of Renderer::draw().
struct Pass {
    int width = 0;
    int height = 0;
    int first_sample = 0;
    int samples = 1;
    bool keep_samples = false;
    bool shows_again = false;  ///< The device already has these samples, and casts no ray.

    [[nodiscard]] int rays() const { return first_sample + samples; }
    [[nodiscard]] bool fills(const PictureGoal& goal) const { return width == goal.width && height == goal.height; }
    [[nodiscard]] bool completes(const PictureGoal& goal) const {
        return fills(goal) && !goal.continuous && rays() >= goal.rays_at_rest;
    }
};

/// Chooses passes from the speed of earlier ones: first what fits the budget, then full size, then more rays.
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
    std::optional<double> ms_per_ray_;
    double reduction_ = 1;
};

}  // namespace raylume::viewer
