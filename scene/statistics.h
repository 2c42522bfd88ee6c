#pragma once
#include <cstdint>
#include <glm/vec3.hpp>

#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// Exact figures of the finite values, after slope and intercept.
struct VolumeStatistics {
    std::int64_t finite_count = 0;  ///< With none, `min`, `max` and `mean` are NaN.
    double min = 0;                 ///< This, `max` and `mean` cover all channels and frames.
    double max = 0;
    double mean = 0;
    /// The world position weighted by value - min, in channel 0 of frame 0. Without any weight, the centre.
    glm::dvec3 centroid{0};
};

/// Reads every voxel once, on all cores, except where they are known to be constant.
/// Throws FileError or Cancelled.
VolumeStatistics exact_statistics(const VoxelSource& voxels, Progress& progress);

}  // namespace raylume
