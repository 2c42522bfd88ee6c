#include "scene/layer_order.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace raylume {
namespace {

/// `order` lists the layers that stay.
void rearrange(Scene& scene, const std::vector<std::size_t>& order) {
    std::vector<Layer> layers;
    for (const std::size_t index : order) {
        Layer& layer = layers.emplace_back(std::move(scene.volumes[index]));
        if (!layer.mask) continue;
        layer.mask->layer = static_cast<std::size_t>(std::ranges::find(order, layer.mask->layer) - order.begin());
        if (layer.mask->layer == order.size()) layer.mask.reset();
    }
    scene.volumes = std::move(layers);
}

}  // namespace

void remove_layers(Scene& scene, const std::function<bool(const Layer&)>& goes) {
    std::vector<std::size_t> order(scene.volumes.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t index) { return goes(scene.volumes[index]); });
    rearrange(scene, order);
}

void remove_layer(Scene& scene, std::size_t index) {
    remove_layers(scene, [gone = &scene.volumes.at(index)](const Layer& layer) { return &layer == gone; });
}

void append_layers(Scene& scene, std::vector<Layer> more) {
    const std::size_t before = scene.volumes.size();
    for (Layer& layer : more) {
        if (layer.mask) layer.mask->layer += before;
        scene.volumes.push_back(std::move(layer));
    }
}

}  // namespace raylume
