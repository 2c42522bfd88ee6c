#include "scene/light_paths.h"

namespace raylume {

Scene light_paths_of(Scene scene) {
    scene.slices = {};
    scene.annotations = {};
    scene.shadows = {};
    scene.animation = {};
    const PathSettings usual;
    scene.path.samples = usual.samples;
    scene.path.exposure = usual.exposure;
    scene.path.tonemap = usual.tonemap;
    scene.path.denoise = usual.denoise;
    return scene;
}

}  // namespace raylume
