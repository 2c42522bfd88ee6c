#include "scene/scene.h"

namespace raylume {

Box bounds(const Scene& scene) {
    Box box;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) box.include(layer.voxels->info().bounds(0.5));
    }
    for (const SphereGroup& group : scene.spheres) box.include(bounds(group));
    return box;
}

}  // namespace raylume
