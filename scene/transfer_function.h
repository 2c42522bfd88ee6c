#pragma once
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

namespace raylume {

struct TransferPoint {
    double value = 0;
    glm::dvec3 colour{1};
    double opacity = 0;

    bool operator==(const TransferPoint&) const = default;
};

struct GradientPoint {
    double magnitude = 0;  ///< Of the gradient, in data values per world unit.
    double factor = 1;     ///< From 0 to 1.

    bool operator==(const GradientPoint&) const = default;
};

/// Colour and opacity by value: linear between points, and held past the ends.
struct TransferFunction {
    std::vector<TransferPoint> points;  ///< In ascending order of value. Two at one value make a step.
    double unit = 1;                    ///< Opacity is that of a slab this thick, in world units.
    double offset = 0;                  ///< The points are read at (value - offset) * scale.
    double scale = 1;
    /// Multiplies the extinction in dvr mode, except in a label map. Ordered and read like `points`; empty means 1.
    std::vector<GradientPoint> gradient;

    /// Red, green, blue and opacity for a data value. Without points, everything is clear.
    [[nodiscard]] glm::dvec4 at(double value) const;

    bool operator==(const TransferFunction&) const = default;
};

}  // namespace raylume
