#pragma once
#include "scene/scene.h"

namespace raylume {

/// The scene without what path mode leaves aside or applies only to the finished film, such as overlays and exposure.
/// Scenes that are equal after this have the same samples.
Scene light_paths_of(Scene scene);

}  // namespace raylume
