#pragma once
// The step from a scene's slices to the floats that render/rays/slices.h reads.
#include "render/frame_settings.h"

namespace raylume {

/// Whether the picture is a slice or has cut faces.
bool shows_sliced_data(const Scene& scene);

/// Whether it is, and a visible layer leaves its window, colour or opacity there to be chosen.
bool leaves_slice_looks_open(const Scene& scene);

/// Chooses them, which may read voxels.
Scene with_slice_looks(Scene scene, Progress& progress);

/// The layer's look must have been chosen.
void set_slice_look(rays::LayerFrame& settings, const Layer& layer, const Slices& slices, const TexelMeaning& meaning);

/// Adds what slices and cut faces need to a frame whose picture's size is set.
void set_slice_view(rays::Frame& frame, const Scene& scene, const SceneSpace& space);

}  // namespace raylume
