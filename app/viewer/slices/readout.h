#pragma once
// Places and values as the window writes them.
#include <span>
#include <string>

#include "scene/voxel_reading.h"

namespace raylume::viewer {

/// Such as "R 12.5" for a patient, or else "x -12.5": as precise as the voxels are fine.
std::string coordinate_text(const Scene& scene, int axis, double coordinate);

/// The position, the leading layer's voxel, and each layer's value or label.
std::string readout_text(const Scene& scene, const glm::dvec3& point, std::span<const VoxelReading> readings);

/// The channel's name, or else the file's.
std::string layer_title(const Layer& layer);

}  // namespace raylume::viewer
