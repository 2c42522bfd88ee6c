#pragma once
// What the mouse and the keys do to slices. Drags are in heights of the view, rightwards and upwards.
#include "scene/slice_look.h"
#include "scene/slice_view.h"

namespace raylume::viewer {

/// Moves the crosshair across the plane, and stops at the last slice.
void step_slices(Scene& scene, SlicePlane plane, std::int64_t steps);
void go_to_slice(Scene& scene, SlicePlane plane, std::int64_t index);

/// Puts the other planes through the voxels nearest to `point`. The plane that it was picked in stays where it is.
void place_crosshair(Scene& scene, const glm::dvec3& point, std::optional<SlicePlane> picked_in);

void pan_slice(Scene& scene, SlicePlane plane, const Camera& camera, const glm::dvec2& drag);

/// What lies at `place` stays there.
void zoom_slice(Scene& scene, SlicePlane plane, const Camera& camera, const glm::dvec2& place, double factor);

/// Anticlockwise about `axis`, through the crosshair.
void turn_oblique_plane(Scene& scene, const glm::dvec3& axis, double radians);

/// Rightwards widens the window, and upwards makes the picture brighter.
ValueWindow dragged_window(const ValueWindow& window, const ValueWindow& whole, const glm::dvec2& drag);

/// The layer whose window a drag changes: `selected` if it has one that shows, or else the first that has.
Layer* windowed_layer(Scene& scene, Layer* selected);

}  // namespace raylume::viewer
