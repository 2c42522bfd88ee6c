#pragma once
#include <memory>
#include <optional>

#include "scene/volume.h"

namespace raylume {

/// A made-up CT of a chest, `edge` voxels along each axis: Hounsfield units with a scanner's noise, lungs, thin vessels
/// and bone. It is 400 mm wide at any size, unless `spacing` says otherwise.
std::shared_ptr<const VoxelSource> make_phantom(std::int64_t edge, const std::optional<glm::dvec3>& spacing);

}  // namespace raylume
