#pragma once
#include <glm/vec2.hpp>

#include "scene/scene.h"

namespace raylume::viewer {

// Directions in the view are rightwards, upwards and towards the camera.

glm::dvec3 direction_in_view(const Light& light, const Camera& camera);
Light pointed_in_view(Light light, const glm::dvec3& direction, const Camera& camera);

/// Where a direction in the view lies on a dial that holds all of them: at the middle if it leads to the camera, 0.5
/// from there if it leads sideways, and on the rim, at 1, if it leads away.
glm::dvec2 place_on_dial(const glm::dvec3& direction);
/// A place beyond the rim counts as just within it.
glm::dvec3 direction_on_dial(const glm::dvec2& place);

}  // namespace raylume::viewer
