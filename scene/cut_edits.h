#pragma once
#include <span>
#include <vector>

#include "scene/cuts.h"

namespace raylume {

inline constexpr std::size_t most_lassos = 256;
inline constexpr std::size_t most_lasso_points = 4096;

/// Adds the lassos of `more`, and its crop box if there is none yet.
void add_cuts(Cuts& cuts, const Cuts& more);

/// Leaves out the points that a path passes within `tolerance` of anyway, and more if it would have too many.
std::vector<glm::dvec2> simplified(std::span<const glm::dvec2> path, double tolerance);

}  // namespace raylume
