#pragma once
#include <memory>

#include "scene/scene.h"

namespace raylume::test {

/// Opening a file again gives another source, so scenes are compared without theirs.
inline Scene without_voxels(Scene scene) {
    for (Layer& layer : scene.volumes) layer.voxels = nullptr;
    for (Keyframe& keyframe : scene.animation.keyframes) {
        keyframe.scene = std::make_shared<Scene>(without_voxels(*keyframe.scene));
    }
    return scene;
}

}  // namespace raylume::test
