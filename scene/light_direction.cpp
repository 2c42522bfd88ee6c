#include "scene/light_direction.h"

#include <glm/geometric.hpp>

namespace raylume {

glm::dvec3 light_direction(const Scene& scene) {
    constexpr glm::dvec4 above_and_left{-0.45, 0.55, 0.7, 0};
    return glm::normalize(scene.shadows.direction.value_or(glm::dvec3(scene.camera.inverse_view() * above_and_left)));
}

Shadows with_pinned_light(const Scene& scene) {
    Shadows shadows = scene.shadows;
    if (shadows.cast && !shadows.direction && !scene.volumes.empty()) shadows.direction = light_direction(scene);
    return shadows;
}

}  // namespace raylume
