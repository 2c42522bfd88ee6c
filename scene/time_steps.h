#pragma once
#include <cstdint>

#include "scene/scene.h"

// The frames of a scene's 4D volumes and trajectories, which all move together.
namespace raylume {

/// That of the longest series; 1 if nothing in the scene changes with time.
std::int64_t time_step_count(const Scene& scene);

/// The frame that the longest series is at.
std::int64_t time_step(const Scene& scene);

/// A series that is too short stays at its last frame.
void set_time_step(Scene& scene, std::int64_t step);

}  // namespace raylume
