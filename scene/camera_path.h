#pragma once
#include <span>

#include "scene/camera.h"

namespace raylume {

struct TimedCamera {
    double seconds = 0;
    Camera camera;
};

/// The camera at a time on a smooth path through `stops`, which are in order of time and at least one. It orbits its
/// target the short way round, starts and ends at rest, and keeps the horizon level if every stop does.
Camera camera_on_path(std::span<const TimedCamera> stops, double seconds);

}  // namespace raylume
