#include "scene/time_steps.h"

#include <algorithm>

#include "scene/atoms.h"

namespace raylume {
namespace {

/// Calls `visit` with the frame, and the number of frames, of each layer and each file of atoms.
void for_each_series(auto& scene, const auto& visit) {
    for (auto& layer : scene.volumes) visit(layer.frame, layer.voxels->info().frames);
    for (auto& group : scene.spheres) {
        if (auto* atoms = std::get_if<Atoms>(&group)) visit(atoms->frame, atoms->source->info().frames);
    }
}

struct LayerTime {
    std::int64_t frame = 0;
    std::int64_t frames = 1;
};

LayerTime of_the_longest(const Scene& scene) {
    LayerTime longest;
    for_each_series(scene, [&](std::int64_t frame, std::int64_t frames) {
        if (frames > longest.frames) longest = {frame, frames};
    });
    return longest;
}

}  // namespace

std::int64_t time_step_count(const Scene& scene) { return of_the_longest(scene).frames; }

std::int64_t time_step(const Scene& scene) { return of_the_longest(scene).frame; }

void set_time_step(Scene& scene, std::int64_t step) {
    for_each_series(scene, [&](std::int64_t& frame, std::int64_t frames) {
        frame = std::clamp<std::int64_t>(step, 0, frames - 1);
    });
}

}  // namespace raylume
