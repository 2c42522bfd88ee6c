#pragma once
#include "scene/value_sample.h"

namespace raylume {

/// The magnitudes that TransferFunction::gradient is read at, in a time that does not grow with the volume: central
/// differences of the layer's channel, in data values per world unit. Throws FileError or Cancelled.
ValueSample sample_gradients(const Layer& layer, Progress& progress);

}  // namespace raylume
