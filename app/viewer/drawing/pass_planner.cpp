#include "app/viewer/drawing/pass_planner.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace raylume::viewer {
namespace {

/// Few, because each size takes surfaces of its own.
constexpr std::array<double, 8> reductions{1, 1.5, 2, 3, 4, 6, 8, 12};

/// A finer size must fit with this much to spare, so that the picture does not flicker between two.
constexpr double headroom = 0.75;

constexpr double long_wait_ms = 500;

double pixels(const PictureGoal& goal) { return static_cast<double>(goal.width) * goal.height; }

int reduced(int side, double reduction) { return static_cast<int>(std::ceil(side / reduction)); }

}  // namespace

void PassPlanner::reset(bool is_gpu) {
    ms_per_ray_.reset();
    reduction_ = is_gpu ? 1 : 8;
}

void PassPlanner::record(const Pass& pass, double milliseconds) {
    const double measured = milliseconds / (static_cast<double>(pass.width) * pass.height * pass.samples);
    ms_per_ray_ = std::lerp(ms_per_ray_.value_or(measured), measured, 0.5);
}

Pass PassPlanner::first_pass(const PictureGoal& goal) {
    if (ms_per_ray_) {
        const auto fits = [&](double reduction) {
            const double expected_ms = *ms_per_ray_ * pixels(goal) / (reduction * reduction);
            return expected_ms <= goal.budget_ms * (reduction < reduction_ ? headroom : 1);
        };
        reduction_ = *std::find_if(reductions.begin(), reductions.end() - 1, fits);
    }
    return {reduced(goal.width, reduction_), reduced(goal.height, reduction_)};
}

std::optional<Pass> PassPlanner::next_pass(const PictureGoal& goal, const Pass& before) const {
    if (before.completes(goal)) return std::nullopt;
    Pass pass{goal.width, goal.height};
    if (goal.continuous) return pass;
    // Where the full size is a long wait, the picture sharpens in steps that are cheap beside it.
    const int doubled = 2 * before.height;
    if (2 * doubled <= goal.height && ms_per_ray_ && *ms_per_ray_ * pixels(goal) > long_wait_ms) {
        const double reduction = static_cast<double>(goal.height) / doubled;
        return Pass{reduced(goal.width, reduction), doubled};
    }

    pass.keep_samples = goal.rays_at_rest > 1;
    pass.first_sample = before.keep_samples ? before.rays() : 0;
    const double affordable = ms_per_ray_ ? goal.budget_ms / (*ms_per_ray_ * pixels(goal)) : 1;
    const double missing = goal.rays_at_rest - pass.first_sample;
    pass.samples = static_cast<int>(std::clamp(affordable, 1.0, missing));
    return pass;
}

}  // namespace raylume::viewer
