#pragma once
#include <cstdint>
#include <glm/vec3.hpp>

namespace raylume {

/// The ways in which VTK passes from one colour to the next.
enum class ColourSpace : std::uint8_t {
    rgb,
    hsv,
    wrapped_hsv,  ///< Takes the shorter way round the hues.
    lab,
    diverging,  ///< Moreland's Msh, through grey between unlike hues.
    step,       ///< The second colour throughout.
};

/// The sRGB colour that lies `share` of the way between two others.
glm::dvec3 blended(ColourSpace space, const glm::dvec3& from, const glm::dvec3& to, double share);

}  // namespace raylume
