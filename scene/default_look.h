#pragma once
#include <vector>

#include "scene/default_camera.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// Chooses the layer's transfer function, shading and iso value from its voxels, to suit `mode`. Except in a small
/// label map it looks only at a sample of them. Throws FileError or Cancelled.
Layer with_default_look(Layer layer, Mode mode, Progress& progress);

/// Likewise, and also chooses the kind: the file's own, or `labels` where the values look like a label map.
Layer with_default_kind_and_look(Layer layer, Mode mode, Progress& progress);

/// The kind that the file gives a channel. In an RGB file, only a layer on the first channel shows all three.
VolumeKind default_kind(const VolumeInfo& info, std::int64_t channel);

/// The layers that show a whole file: one for each channel, or one for red, green and blue together.
/// `file` gives the path, the options and the voxels. Throws FileError or Cancelled.
std::vector<Layer> default_layers(const Layer& file, Mode mode, Progress& progress);

/// The file's colour for the layer's channel, or one that tells it from the others. A lone channel needs none.
std::optional<glm::dvec3> channel_colour(const Layer& layer);

/// A transfer function's `unit` that gives the same look in any unit of length and at any resolution.
double default_unit(const VolumeInfo& info);

/// For data that fills only this share of its volume: see ValueSample::coverage().
double default_unit(const VolumeInfo& info, double coverage);

/// The first value at which a transfer function is half way between its least and its greatest opacity.
double default_iso(const TransferFunction& transfer);

}  // namespace raylume
