#pragma once
#include <optional>

#include "scene/scene.h"

namespace raylume {

/// The storage axis across a volume that is one slice or a few, and so is looked at as a picture.
std::optional<int> flat_axis(const VolumeInfo& info);

/// Sees all of the scene in a picture whose width is `aspect` times its height: a patient from the front with the
/// head up, and a thin volume face on.
Camera default_camera(const Scene& scene, double aspect);

}  // namespace raylume
