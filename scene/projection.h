#pragma once
// Between the world and places in a picture. A place is measured from the picture's centre, rightwards and upwards,
// with the picture's height as the unit.
#include <glm/vec2.hpp>
#include <optional>

#include "scene/camera.h"

namespace raylume {

struct WorldRay {
    glm::dvec3 origin{0};
    glm::dvec3 direction{0, 1, 0};  ///< Of length 1.

    [[nodiscard]] glm::dvec3 at(double distance) const { return origin + direction * distance; }
};

WorldRay ray_through(const Camera& camera, const glm::dvec2& place);

/// Nothing for a point behind a perspective camera.
std::optional<glm::dvec2> place_of(const Camera& camera, const glm::dvec3& point);

/// How many world units the picture's height spans at the point's depth.
double height_at(const Camera& camera, const glm::dvec3& point);

}  // namespace raylume
