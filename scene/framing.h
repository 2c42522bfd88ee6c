#pragma once
#include <span>
#include <vector>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// Points whose hull holds what the scene's 3D picture shows, as far as a sample of the voxels tells: nothing that is
/// clear, cut away or erased. Empty if nothing shows. Throws FileError or Cancelled.
std::vector<glm::dvec3> visible_outline(const Scene& scene, Progress& progress);

Box box_around(std::span<const glm::dvec3> points);

/// The part of the scene's bounds that the crop box leaves, or all of them if it leaves nothing.
Box cropped_bounds(const Scene& scene);

}  // namespace raylume
