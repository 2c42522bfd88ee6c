#include "app/viewer/camera_controls.h"

#include <algorithm>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace raylume::viewer {
namespace {

constexpr double zoom_per_step = 1.15;
constexpr double closest = 1e-4;  // Times the scene's size, as is the next.
constexpr double farthest = 1e2;

double distance_of(const Camera& camera) { return glm::distance(camera.position, camera.target); }

double height_per_distance(const Camera& camera) { return 2 * std::tan(glm::radians(camera.fov) / 2); }

Camera at_distance(Camera camera, double distance) {
    camera.position = camera.target + glm::dvec3(camera.inverse_view()[2]) * distance;
    return camera;
}

}  // namespace

Camera dragged_around(const Camera& camera, const glm::dvec2& drag) {
    const double length = glm::length(drag);
    if (!(length > 0)) return camera;
    const glm::dvec3 axis(camera.inverse_view() * glm::dvec4(drag.y, drag.x, 0, 0));
    return orbited(camera, axis, -std::numbers::pi * length);
}

Camera dragged_on_turntable(Camera camera, const glm::dvec2& drag, const glm::dvec3& upright) {
    constexpr double pi = std::numbers::pi;
    const glm::dmat3 axes(camera.inverse_view());
    const glm::dvec3 up = glm::normalize(upright);
    const double height = glm::dot(axes[2], up);
    // From straight above or below, only the picture's own up says which way the table is turned.
    const bool at_a_pole = std::abs(height) > 1 - 1e-10;
    const glm::dvec3 away = at_a_pole ? -height * axes[1] : axes[2];
    const glm::dvec3 level = glm::normalize(away - up * glm::dot(away, up));
    const glm::dvec3 turned = level * std::cos(pi * drag.x) + glm::cross(level, up) * std::sin(pi * drag.x);
    const double rise = std::clamp(std::atan2(height, glm::dot(axes[2], level)) + pi * drag.y, -pi / 2, pi / 2);
    camera.position = camera.target + (turned * std::cos(rise) + up * std::sin(rise)) * distance_of(camera);
    camera.up = std::cos(rise) > 1e-4 ? up : up * std::cos(rise) - turned * std::sin(rise);
    return camera;
}

Camera panned(Camera camera, const glm::dvec2& drag) {
    const glm::dvec3 shift(camera.inverse_view() * glm::dvec4(-drag.x, drag.y, 0, 0) * seen_height(camera));
    camera.position += shift;
    camera.target += shift;
    return camera;
}

Camera zoomed(Camera camera, double steps, double scene_size) {
    const double now = seen_height(camera);
    const double size = scene_size > 0 ? scene_size : 1;
    const double height = std::clamp(now * std::pow(zoom_per_step, -steps), std::min(now, closest * size),
                                     std::max(now, farthest * size));
    if (!camera.height) return at_distance(camera, height / height_per_distance(camera));
    camera.height = height;
    return camera;
}

Camera zoomed_at(const Camera& camera, const glm::dvec2& place, double steps, double scene_size) {
    const Camera centred = zoomed(camera, steps, scene_size);
    return panned(centred, glm::dvec2(-place.x, place.y) * (seen_height(camera) / seen_height(centred) - 1));
}

Camera focused_on(Camera camera, const glm::dvec3& point) {
    const glm::dvec3 backward(camera.inverse_view()[2]);
    const double depth = glm::dot(camera.position - point, backward);
    const double distance = distance_of(camera);
    if (!(depth > 1e-9 * distance)) return camera;
    camera.target = point;
    // An orthographic camera keeps its distance, so that turning does not take it into the scene.
    camera.position = point + backward * (camera.height ? std::max(depth, distance) : depth);
    return camera;
}

Camera seen_from(Camera camera, const glm::dvec3& direction) {
    camera.position = camera.target + glm::normalize(direction) * distance_of(camera);
    camera.up = direction.x == 0 && direction.y == 0 ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
    return camera;
}

double seen_height(const Camera& camera) {
    return camera.height.value_or(distance_of(camera) * height_per_distance(camera));
}

Camera with_projection(Camera camera, bool orthographic, double scene_size) {
    const double height = seen_height(camera);
    camera.height = orthographic ? std::optional(height) : std::nullopt;
    return at_distance(camera,
                       orthographic ? std::max(distance_of(camera), scene_size) : height / height_per_distance(camera));
}

std::optional<Camera> with_inverse_view(Camera camera, const glm::dmat4& inverse_view) {
    glm::dmat3 turn(inverse_view);
    const glm::dvec3 position(inverse_view[3]);
    const double upright_volume = glm::length(turn[0]) * glm::length(turn[1]) * glm::length(turn[2]);
    if (!(glm::determinant(turn) > 1e-9 * upright_volume && std::isfinite(glm::length(position)))) return std::nullopt;

    // Newton's iteration for the polar decomposition, whose rotation is the nearest one.
    for (int i = 0; i < 40; ++i) {
        turn /= std::cbrt(glm::determinant(turn));
        turn = (turn + glm::transpose(glm::inverse(turn))) / 2.0;
    }
    camera.target = position - turn[2] * distance_of(camera);
    camera.position = position;
    camera.up = turn[1];
    return distance_of(camera) > 0 ? std::optional(camera) : std::nullopt;
}

}  // namespace raylume::viewer
