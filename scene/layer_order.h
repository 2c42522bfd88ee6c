#pragma once
// Changes to the list of a scene's layers, which keep each mask on its label map.
#include <functional>
#include <vector>

#include "scene/scene.h"

namespace raylume {

/// What they masked is whole again.
void remove_layers(Scene& scene, const std::function<bool(const Layer&)>& goes);
void remove_layer(Scene& scene, std::size_t index);

/// The masks of `more` count from its own first layer.
void append_layers(Scene& scene, std::vector<Layer> more);

}  // namespace raylume
