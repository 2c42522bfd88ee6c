#pragma once
#include <optional>
#include <span>

#include "scene/scene.h"

namespace raylume {

/// The storage axis across a volume that is one slice or a few, and so is looked at as a picture.
std::optional<int> flat_axis(const VolumeInfo& info);

/// Sees all of the scene in a picture whose width is `aspect` times its height: a patient from the front with the
/// head up, and a thin volume face on. Given the `outline` of what can be seen, it comes closer to that.
Camera default_camera(const Scene& scene, double aspect, std::span<const glm::dvec3> outline = {});

/// Keeps the camera's direction and lens, and frames the scene as default_camera() does. That is closer than
/// fitted(), which leaves room for a view from any side.
Camera filling_the_picture(Camera camera, const Scene& scene, double aspect, std::span<const glm::dvec3> outline);

/// Keeps the camera's direction and lens, and turns it to the middle of `outline`, which then fills the picture.
/// With an empty outline it frames all of the scene.
Camera framing_outline(const Camera& camera, const Scene& scene, double aspect, std::span<const glm::dvec3> outline);

}  // namespace raylume
