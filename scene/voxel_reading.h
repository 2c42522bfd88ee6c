#pragma once
#include <vector>

#include "scene/scene.h"

namespace raylume {

/// The voxel of one layer that holds a point.
struct VoxelReading {
    std::size_t layer = 0;  ///< Among the scene's volumes.
    Extent index{};
    /// One, or red, green and blue, after slope and intercept. Wide enough for every 64-bit integer.
    std::vector<long double> values;
};

/// One for each visible layer that reaches the point. Throws FileError.
std::vector<VoxelReading> read_voxels_at(const Scene& scene, const glm::dvec3& point);

}  // namespace raylume
