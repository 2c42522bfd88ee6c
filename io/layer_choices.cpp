#include "io/layer_choices.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scene/atoms.h"
#include "scene/error.h"
#include "scene/slice_view.h"

namespace raylume {
namespace {

const Layer& first_layer(const Scene& scene, std::string_view flag) {
    if (scene.volumes.empty()) throw Error(fmt::format("{} needs a volume, and the inputs have none", flag));
    return scene.volumes.front();
}

void check_index(const Layer& layer, std::string_view what, std::int64_t index, std::int64_t count) {
    if (index < count) return;
    const std::string those = count == 1 ? "only has 0" : fmt::format("has 0 to {}", count - 1);
    throw FileError(layer.path, fmt::format("there is no {} {}: the volume {}", what, index, those));
}

}  // namespace

void choose_frame(Scene& scene, std::int64_t frame) {
    bool reached = false;
    for (Layer& layer : scene.volumes) {
        if (layer.voxels->info().frames == 1) continue;
        layer.frame = frame;
        check_channel_and_frame(layer);
        reached = true;
    }
    const Atoms* still = nullptr;
    const auto check = [frame](const Atoms& atoms) {
        const std::int64_t frames = atoms.source->info().frames;
        if (frame < frames) return;
        const std::string those = frames == 1 ? "only has 0" : fmt::format("has 0 to {}", frames - 1);
        throw FileError(atoms.path, fmt::format("there is no frame {}: the file {}", frame, those));
    };
    for (SphereGroup& group : scene.spheres) {
        auto* atoms = std::get_if<Atoms>(&group);
        if (atoms == nullptr) continue;
        if (atoms->source->info().frames == 1) {
            still = atoms;
            continue;
        }
        check(*atoms);
        atoms->frame = frame;
        reached = true;
    }
    if (reached) return;
    if (still != nullptr) return check(*still);
    check_index(first_layer(scene, "--frame"), "frame", frame, 1);
}

void choose_channel(Scene& scene, std::int64_t channel) {
    std::map<const VoxelSource*, Layer*> chosen;
    for (Layer& layer : scene.volumes) {
        if (layer.voxels->info().channels == 1) continue;
        check_index(layer, "channel", channel, layer.voxels->info().channels);
        layer.visible = false;
        Layer*& best = chosen[layer.voxels.get()];
        if (best == nullptr || (best->channel != channel && layer.channel == channel)) best = &layer;
    }
    if (chosen.empty()) check_index(first_layer(scene, "--channel"), "channel", channel, 1);
    for (const auto& [voxels, layer] : chosen) {
        layer->visible = true;
        layer->channel = channel;
        if (layer->kind == VolumeKind::rgb) layer->kind = VolumeKind::scalar;
    }
}

void choose_slice(Scene& scene, const SliceChoice& choice) {
    const Layer& first = first_layer(scene, "--slice");
    scene.slices.shown = choice.plane;
    if (!choice.index) return;
    const SliceStack stack = slice_stack(scene, choice.plane);
    const std::string what = fmt::format("{} slice", slice_plane_names.at(static_cast<std::size_t>(choice.plane)));
    check_index(first, what, *choice.index, stack.count);
    scene.slices.crosshair = stack.moved_to(crosshair_of(scene), *choice.index);
}

void apply_preset(Scene& scene, const Preset& preset, Progress& progress) {
    first_layer(scene, "--preset");
    const auto is_scalar = [](const Layer& layer) { return layer.kind == VolumeKind::scalar; };
    const bool has_scalars = std::ranges::any_of(scene.volumes, is_scalar);
    for (Layer& layer : scene.volumes) {
        if (is_scalar(layer) || !has_scalars) layer = with_preset(layer, preset, progress);
    }
}

void check_channel_and_frame(const Layer& layer) {
    check_index(layer, "channel", layer.channel, layer.voxels->info().channels);
    check_index(layer, "frame", layer.frame, layer.voxels->info().frames);
}

}  // namespace raylume
