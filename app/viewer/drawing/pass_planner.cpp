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

/// How often a picture at rest shows the bricks that have arrived.
constexpr double least_patience_ms = 50;

/// A picture in parts starts anew with each pass, so each has this many times the rays of the last.
constexpr int growth_in_parts = 8;

double pixels(const PictureGoal& goal) { return static_cast<double>(goal.width) * goal.height; }

int reduced(int side, double reduction) { return static_cast<int>(std::ceil(side / reduction)); }

}  // namespace

void Pass::note(const BrickReport& report) {
    if (report.layers == 0) {
        bricks = BrickState::none;
    } else if (!patience_ms) {
        bricks = report.parts > 1 ? BrickState::in_parts : BrickState::whole;
    } else if (bricks != BrickState::capped) {
        // A frame in parts loads everything anew, so it need not wait for what is coming.
        const bool built = report.pyramid_share >= 1;
        bricks = built && report.overflows ? BrickState::overflowing
                 : report.coming > 0       ? BrickState::coming
                 : built                   ? BrickState::whole
                                           : BrickState::building;
    }
}

double PassPlanner::full_frame_ms(const PictureGoal& goal) const {
    return ms_per_ray_ ? *ms_per_ray_ * pixels(goal) : 0;
}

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
    if (2 * doubled <= goal.height && full_frame_ms(goal) > long_wait_ms) {
        const double reduction = static_cast<double>(goal.height) / doubled;
        return Pass{reduced(goal.width, reduction), doubled};
    }

    pass.keep_samples = goal.rays_at_rest > 1;
    const bool wants_finer_bricks = before.bricks != BrickState::none && !before.fills(goal);
    if (wants_finer_bricks || before.bricks == BrickState::coming || before.bricks == BrickState::building) {
        // A slow device must not spend all its time on pictures that are about to be bettered.
        pass.patience_ms = std::max(least_patience_ms, full_frame_ms(goal));
        return pass;
    }
    // Further rays may stray into other bricks, and what they add to the mean stays there.
    if (before.bricks == BrickState::capped) {
        pass.bricks = BrickState::capped;
    } else if (before.bricks != BrickState::none) {
        pass.patience_ms.reset();
    }
    if (before.bricks == BrickState::overflowing) return pass;
    if (before.bricks == BrickState::in_parts) {
        pass.samples = std::min(growth_in_parts * before.rays(), goal.rays_at_rest);
        return pass;
    }

    pass.first_sample = before.keep_samples ? before.rays() : 0;
    const double affordable = ms_per_ray_ ? goal.budget_ms / full_frame_ms(goal) : 1;
    const double missing = goal.rays_at_rest - pass.first_sample;
    pass.samples = static_cast<int>(std::clamp(affordable, 1.0, missing));
    return pass;
}

}  // namespace raylume::viewer
