#pragma once
#include <memory>
#include <optional>

#include "scene/volume.h"

namespace raylume {

/// A standing wave like an atom's orbital, with the symmetry of an icosahedron. Its values lie between -1 and 1.
std::shared_ptr<const VoxelSource> make_orbital(const std::optional<glm::dvec3>& spacing);

}  // namespace raylume
