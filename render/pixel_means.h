#pragma once
#include "render/device.h"

namespace raylume {

/// Whether a launch shows that the scene was closed, so that a device can free the means of its pixels' samples.
inline bool frees_means(const Launch& launch) {
    const rays::Frame& frame = launch.frame;
    return launch.program == PROGRAM_SPHERES && frame.sphere_count == 0 && frame.keep_samples == 0;
}

}  // namespace raylume
