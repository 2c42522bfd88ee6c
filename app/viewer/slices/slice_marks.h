#pragma once
// What is drawn over the views to tell where the slices lie. None of it reaches a saved picture.
#include <imgui.h>

#include "app/viewer/tools/marks.h"

namespace raylume::viewer {

ImU32 colour_of(SlicePlane plane);

/// The way, in pixels, in which another plane crosses a slice. Nothing if they are parallel.
std::optional<glm::dvec2> trace_of(const Scene& scene, SlicePlane other, const Viewport& view);

/// In a slice, the lines where the other planes cross it; in the 3D view, the three axes through the crosshair.
void draw_crosshair(const Scene& scene, const Viewport& view);

/// In a corner: which slice it is, where it lies, and the window of `windowed`, which may be null.
void draw_slice_caption(const Scene& scene, const Viewport& view, const Layer* windowed);

/// A dot that can be dragged.
void draw_grip(const glm::dvec2& pixel, ImU32 tint, bool lit);

}  // namespace raylume::viewer
