#include "scene/projection.h"

#include <cmath>
#include <glm/trigonometric.hpp>

namespace raylume {
namespace {

double height_per_depth(const Camera& camera) { return 2 * std::tan(glm::radians(camera.fov) / 2); }

}  // namespace

WorldRay ray_through(const Camera& camera, const glm::dvec2& place) {
    const glm::dmat3 axes(camera.inverse_view());
    const glm::dvec3 across = axes[0] * place.x + axes[1] * place.y;
    if (camera.height) return {camera.position + across * *camera.height, -axes[2]};
    return {camera.position, glm::normalize(across * height_per_depth(camera) - axes[2])};
}

std::optional<glm::dvec2> place_of(const Camera& camera, const glm::dvec3& point) {
    const double height = height_at(camera, point);
    if (!(height > 0)) return std::nullopt;
    return glm::dvec2((point - camera.position) * glm::dmat3(camera.inverse_view())) / height;
}

double height_at(const Camera& camera, const glm::dvec3& point) {
    if (camera.height) return *camera.height;
    return glm::dot(camera.position - point, glm::dvec3(camera.inverse_view()[2])) * height_per_depth(camera);
}

}  // namespace raylume
