#pragma once
// Text as pixels, in the font that the program carries.
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>

#include "scene/image.h"

namespace raylume {

/// UTF-8 text whose lines are centred on one another.
struct Lettering {
    std::string text;
    double height = 16;  ///< Of a line, in pixels.
    glm::dvec3 ink{1};
    glm::dvec3 halo{0};  ///< Lies around the letters, so that they can be read on anything.

    bool operator==(const Lettering&) const = default;
};

/// How opaque a halo is at most.
inline constexpr double halo_opacity = 0.85;

/// The size of the text's box in pixels, which is in proportion to `height`.
glm::dvec2 size_of(const Lettering& lettering);

/// How many pixels lettered() adds on each side of that box.
int halo_margin(const Lettering& lettering);

Image lettered(const Lettering& lettering);

}  // namespace raylume
