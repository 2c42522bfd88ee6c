#pragma once
#include "scene/scene.h"

namespace raylume {

/// The unit vector towards the light that casts Scene::shadows, in the world.
glm::dvec3 light_direction(const Scene& scene);

/// The scene's shadows, with the light fixed where it now is if it falls on volumes. A light that followed the camera
/// would have their light volume rebuilt in every frame of a turn.
Shadows with_pinned_light(const Scene& scene);

}  // namespace raylume
