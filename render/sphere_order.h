#pragma once
#include <vector>

#include "render/sphere_arrays.h"

namespace raylume {

/// The index of the sphere in each slot of the tree: each node parts its spheres at their median along parting_axis().
/// Any order gives the same picture, so a device may find one that is only much like this.
std::vector<int> sphere_order(const SphereSource& spheres, const Progress& progress);

}  // namespace raylume
