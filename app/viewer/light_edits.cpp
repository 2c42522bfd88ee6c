#include "app/viewer/light_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <numbers>

namespace raylume::viewer {

glm::dvec3 direction_in_view(const Light& light, const Camera& camera) {
    const glm::dvec3 direction = glm::normalize(light.direction);
    return light.follows_camera ? direction : direction * glm::dmat3(camera.inverse_view());
}

Light pointed_in_view(Light light, const glm::dvec3& direction, const Camera& camera) {
    light.direction = light.follows_camera ? direction : glm::dmat3(camera.inverse_view()) * direction;
    return light;
}

glm::dvec2 place_on_dial(const glm::dvec3& direction) {
    const glm::dvec2 aside(direction);
    const double distance = std::atan2(glm::length(aside), direction.z) / std::numbers::pi;
    return glm::length(aside) > 0 ? glm::normalize(aside) * distance : glm::dvec2(0, distance);
}

glm::dvec3 direction_on_dial(const glm::dvec2& place) {
    if (glm::length(place) == 0) return {0, 0, 1};
    const double angle = std::min(glm::length(place), 0.99) * std::numbers::pi;
    return {glm::normalize(place) * std::sin(angle), std::cos(angle)};
}

}  // namespace raylume::viewer
