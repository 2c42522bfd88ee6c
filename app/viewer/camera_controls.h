#pragma once
#include <glm/vec2.hpp>

#include "scene/camera.h"

namespace raylume::viewer {

// Drags are in heights of the picture, with x to the right and y down. The scene follows the pointer.

/// A drag of one height is half a turn about the target.
Camera dragged_around(const Camera& camera, const glm::dvec2& drag);

/// What lies as deep as the target stays under the pointer.
Camera panned(Camera camera, const glm::dvec2& drag);

/// Positive steps zoom in. It stops well before a scene whose diagonal is `scene_size` is lost.
Camera zoomed(Camera camera, double steps, double scene_size);

/// How many world units the picture is tall at the target.
double seen_height(const Camera& camera);

/// Keeps the apparent size of what lies at the target, and keeps an orthographic camera outside the scene.
Camera with_projection(Camera camera, bool orthographic, double scene_size);

/// The camera whose inverse view matrix is nearest to `inverse_view`, so without its scale and shear.
/// Nothing if the matrix mirrors, flattens or is not finite.
std::optional<Camera> with_inverse_view(Camera camera, const glm::dmat4& inverse_view);

}  // namespace raylume::viewer
