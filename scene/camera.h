#pragma once
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "scene/box.h"

namespace raylume {

struct Camera {
    glm::dvec3 position{0, -1, 0};
    glm::dvec3 target{0};
    glm::dvec3 up{0, 0, 1};
    double fov = 30;               ///< Vertical, in degrees.
    std::optional<double> height;  ///< When set, the camera is orthographic and sees this many world units.

    /// View to world. Its columns are right, up, backward and the position.
    /// Stays finite when `up` lies along the line of sight.
    [[nodiscard]] glm::dmat4 inverse_view() const;

    bool operator==(const Camera&) const = default;
};

/// Keeps the direction and the lens, and moves the camera so that all of `box` is seen in a picture whose width is
/// `aspect` times its height.
Camera fitted(Camera camera, const Box& box, double aspect);

/// Turns the camera by `radians`, anticlockwise about the line through its target along `axis`.
Camera orbited(Camera camera, const glm::dvec3& axis, double radians);

}  // namespace raylume
