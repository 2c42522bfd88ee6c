#include "scene/scene.h"

#include <glm/gtc/matrix_transform.hpp>

namespace raylume {

glm::dmat4 index_to_world(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    const Transform& transform = layer.transform;
    if (transform == Transform()) return info.index_to_world;
    const glm::dvec3 centre = info.bounds(0).centre();
    glm::dmat4 moved = glm::translate(glm::dmat4(1), centre + transform.translation);
    for (const int axis : {2, 1, 0}) {
        moved = glm::rotate(moved, glm::radians(transform.rotation[axis]), glm::dmat3(1)[axis]);
    }
    return glm::translate(glm::scale(moved, transform.scale), -centre) * info.index_to_world;
}

Box bounds(const Layer& layer) {
    return VolumeInfo{.size = layer.voxels->info().size, .index_to_world = index_to_world(layer)}.bounds(0.5);
}

bool Keyframe::operator==(const Keyframe& other) const {
    return seconds == other.seconds && (scene == other.scene || *scene == *other.scene);
}

Box bounds(const Scene& scene) {
    Box box;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) box.include(bounds(layer));
    }
    for (const SphereGroup& group : scene.spheres) box.include(bounds(group));
    return box;
}

std::vector<ClipPlane> cutting_planes(const Scene& scene) {
    std::vector<ClipPlane> planes = scene.clip;
    for (int axis = 0; axis < 3 && scene.cuts.crop; ++axis) {
        planes.push_back({scene.cuts.crop->low, -glm::dmat3(1)[axis]});
        planes.push_back({scene.cuts.crop->high, glm::dmat3(1)[axis]});
    }
    return planes;
}

}  // namespace raylume
