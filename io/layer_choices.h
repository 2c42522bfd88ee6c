#pragma once
// Which layers a choice of channel, frame, slice or preset reaches. Each throws Error if it can reach none.
#include "io/adjustments.h"
#include "io/presets/preset.h"

namespace raylume {

/// Each volume that has several frames shows this one.
void choose_frame(Scene& scene, std::int64_t frame);

/// Each volume that has several channels shows only this one: in a layer that has it already, or else in its first.
void choose_channel(Scene& scene, std::int64_t channel);

void choose_slice(Scene& scene, const SliceChoice& choice);

/// Changes the scalar layers, so that a label map over a scan keeps its colours; or all, if none is scalar.
void apply_preset(Scene& scene, const Preset& preset, Progress& progress);

/// Throws a FileError unless the layer's volume has this channel and this frame.
void check_channel_and_frame(const Layer& layer);

}  // namespace raylume
