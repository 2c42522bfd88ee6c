#pragma once
#include "scene/scene.h"

namespace raylume {

/// The unit vector towards the light that casts Scene::shadows, in the world.
glm::dvec3 light_direction(const Scene& scene);

}  // namespace raylume
