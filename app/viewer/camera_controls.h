#pragma once
#include <glm/vec2.hpp>

#include "scene/camera.h"

namespace raylume::viewer {

// Drags are in heights of the picture, with x to the right and y down. The scene follows the pointer.

/// A drag of one height is half a turn about the target.
Camera dragged_around(const Camera& camera, const glm::dvec2& drag);

/// Likewise, but sideways about `upright`, which stays up in the picture, and no further than straight above or below.
Camera dragged_on_turntable(Camera camera, const glm::dvec2& drag, const glm::dvec3& upright);

/// What lies as deep as the target stays under the pointer.
Camera panned(Camera camera, const glm::dvec2& drag);

/// Positive steps zoom in. It stops well before a scene whose diagonal is `scene_size` is lost.
Camera zoomed(Camera camera, double steps, double scene_size);

/// Likewise, and what is seen at `place` stays there: see scene/projection.h.
Camera zoomed_at(const Camera& camera, const glm::dvec2& place, double steps, double scene_size);

/// Makes the point the target. It keeps its size in the picture, and the camera its direction.
Camera focused_on(Camera camera, const glm::dvec3& point);

/// Looks at its target from the side that `direction` points to, with z up, or from above or below with -y up.
Camera seen_from(Camera camera, const glm::dvec3& direction);

/// How many world units the picture is tall at the target.
double seen_height(const Camera& camera);

/// Keeps the apparent size of what lies at the target, and keeps an orthographic camera outside the scene.
Camera with_projection(Camera camera, bool orthographic, double scene_size);

/// The camera whose inverse view matrix is nearest to `inverse_view`, so without its scale and shear.
/// Nothing if the matrix mirrors, flattens or is not finite.
std::optional<Camera> with_inverse_view(Camera camera, const glm::dmat4& inverse_view);

}  // namespace raylume::viewer
