#pragma once
#include "render/layer_cache.h"

namespace raylume {

/// Draws the slice that the scene shows, from the voxels that the 3D view has on the device. The layers' looks must
/// have been chosen: see slice_settings.h.
FrameReport draw_slice(const Scene& scene, const DrawOptions& options, Device& device, LayerCache& layers,
                       Canvas& canvas, Progress& progress);

}  // namespace raylume
