#pragma once
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// The scale on which a map's levels are quoted.
struct Spread {
    double mean = 0;
    double sigma = 1;  ///< The standard deviation, or 1 if all values are the same.

    [[nodiscard]] double value_at(double sigmas) const { return mean + sigmas * sigma; }
    [[nodiscard]] double sigmas_at(double value) const { return (value - mean) / sigma; }
};

/// Of the layer's channel and frame as its file holds it, before any repeating. A large volume is sampled.
/// Throws FileError or Cancelled.
Spread spread_of(const Layer& layer, Progress& progress);

}  // namespace raylume
