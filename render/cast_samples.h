#pragma once
#include <functional>

#include "render/bricks/brick_cache.h"

namespace raylume {

/// Draws the samples that the options ask for, in bands of at most so many rows, with the bricks that they need.
/// `before_band` may run passes for the launch's rows and the sample that it is given, and returns their time.
void cast_samples(Device& device, BrickCache& bricks, const DrawOptions& options, int band, Launch& launch,
                  Canvas& canvas, Progress& progress, FrameReport& report,
                  const std::function<double(int sample)>& before_band = {});

}  // namespace raylume
