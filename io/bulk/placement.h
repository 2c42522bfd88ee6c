#pragma once
#include <span>

#include "scene/volume.h"

namespace raylume {

/// Turns a matrix into the RAS world into one into the LPS world, and back.
glm::dmat4 swap_ras_and_lps(glm::dmat4 index_to_world);

/// Sets the matrix from the steps along the first one to three axes. Missing axes stand at right angles to those,
/// and are as fine as the finest.
void place_volume(VolumeInfo& info, std::span<const glm::dvec3> steps, const glm::dvec3& origin);

/// A voxel size from a header. Writers leave 0 or NaN when they have none: that gives 1, flagged as unknown.
double stated_spacing(double spacing, VolumeInfo& info);

/// Three or four channels of bytes are colour, in formats that have no other way to say so.
bool looks_like_rgb(const VolumeInfo& info);

}  // namespace raylume
