#include "scene/camera.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace raylume {
namespace {

glm::dvec3 backward_of(const Camera& camera) {
    const glm::dvec3 away = camera.position - camera.target;
    return glm::length(away) > 0 ? glm::normalize(away) : glm::dvec3(0, -1, 0);
}

}  // namespace

glm::dmat4 Camera::inverse_view() const {
    const glm::dvec3 backward = backward_of(*this);
    glm::dvec3 right = glm::cross(up, backward);
    if (!(glm::length(right) > 1e-12 * glm::length(up))) {
        right = glm::cross(std::abs(backward.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0), backward);
    }
    right = glm::normalize(right);
    return {glm::dvec4(right, 0), glm::dvec4(glm::cross(backward, right), 0), glm::dvec4(backward, 0),
            glm::dvec4(position, 1)};
}

Camera fitted(Camera camera, const Box& box, double aspect) {
    const double radius = box.diagonal() > 0 ? box.diagonal() / 2 : 1;
    const double narrowing = std::min(aspect, 1.0);
    const double half_angle = std::atan(std::tan(glm::radians(camera.fov) / 2) * narrowing);
    const glm::dvec3 backward = backward_of(camera);
    camera.target = box.centre();
    camera.position = camera.target + backward * (radius / std::sin(half_angle));
    if (camera.height) camera.height = 2 * radius / narrowing;
    return camera;
}

Camera orbited(Camera camera, const glm::dvec3& axis, double radians) {
    const glm::dquat turn = glm::angleAxis(radians, glm::normalize(axis));
    camera.position = camera.target + turn * (camera.position - camera.target);
    camera.up = turn * camera.up;
    return camera;
}

}  // namespace raylume
