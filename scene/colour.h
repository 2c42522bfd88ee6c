#pragma once
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace raylume {

inline double linear_from_srgb(double level) {
    return level > 0.04045 ? std::pow((level + 0.055) / 1.055, 2.4) : level / 12.92;
}

inline glm::dvec3 linear_from_srgb(const glm::dvec3& colour) {
    return {linear_from_srgb(colour.r), linear_from_srgb(colour.g), linear_from_srgb(colour.b)};
}

/// Of linear sRGB.
inline double luminance(const glm::dvec3& light) { return glm::dot(light, glm::dvec3(0.2126, 0.7152, 0.0722)); }

}  // namespace raylume
