#pragma once
#include <memory>

#include "scene/progress.h"
#include "scene/scene.h"

// Small pictures of one layer, which leave the device of the main picture alone.
namespace raylume::viewer {

/// The layer's channel and frame in the same box, with at most `edge` voxels along an axis. Only those are read.
std::shared_ptr<const VoxelSource> reduced_copy(const Layer& layer, std::int64_t edge, Progress& progress);

/// Draws the layer's look on its `reduced` copy with the processor, `side` pixels square, from the camera's direction.
Image draw_preview(Layer layer, std::shared_ptr<const VoxelSource> reduced, Mode mode, const Camera& camera, int side,
                   Progress& progress);

}  // namespace raylume::viewer
