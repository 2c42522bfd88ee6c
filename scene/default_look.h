#pragma once
#include <vector>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// Chooses the layer's transfer function, shading and iso value from its voxels, to suit `mode`. Looks only at a
/// sample, so its time does not grow with the volume. Throws FileError or Cancelled.
Layer with_default_look(Layer layer, Mode mode, Progress& progress);

/// The layers that show a whole file: one for each channel, or one for red, green and blue together.
/// `file` gives the path, the options and the voxels. Throws FileError or Cancelled.
std::vector<Layer> default_layers(const Layer& file, Mode mode, Progress& progress);

/// The value at which a transfer function is half way to its greatest opacity.
double default_iso(const TransferFunction& transfer);

/// Sees all of the scene in a picture whose width is `aspect` times its height: a patient from the front with the
/// head up, and a thin volume face on.
Camera default_camera(const Scene& scene, double aspect);

}  // namespace raylume
