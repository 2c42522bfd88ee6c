#include "io/merge_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/atom_defaults.h"
#include "io/builtins.h"
#include "io/layer_choices.h"
#include "io/scene_parts/annotations.h"
#include "io/scene_patches.h"
#include "scene/cut_edits.h"
#include "scene/default_look.h"
#include "scene/error.h"
#include "scene/layer_order.h"
#include "scene/studios.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

ScenePart read_volume(const fs::path& input, const LoadRequest& request, const SceneLoading& loading) {
    Layer file{.path = input, .options = request.options};
    loading.volumes.open(file);
    const VolumeInfo& info = file.voxels->info();
    const Mode mode = loading.mode.value_or(Mode::dvr);
    const bool solid = mode == Mode::dvr || mode == Mode::iso || mode == Mode::path;
    if (input == builtin_volume_name && solid) return {builtin_volume_scene(file, loading.aspect), false, true};

    // The look is chosen from what will be shown.
    const Adjustments& asked = request.adjustments;
    if (info.frames > 1) file.frame = asked.frame.value_or(0);
    if (info.channels > 1) file.channel = asked.channel.value_or(0);
    check_channel_and_frame(file);
    if (info.channels > 1 && asked.channel) {
        file.kind = info.kind == VolumeKind::rgb ? VolumeKind::scalar : info.kind;
        return {{.volumes = {with_default_look(file, mode, loading.progress)}}};
    }

    ScenePart part{{.volumes = default_layers(file, mode, loading.progress)}};
    if (info.kind != VolumeKind::rgb && std::ssize(part.scene.volumes) < info.channels) {
        loading.warnings.push_back(fmt::format("{}: has {} channels, of which the first {} are loaded", input.string(),
                                               info.channels, part.scene.volumes.size()));
    }
    return part;
}

ScenePart read_input(const fs::path& input, const LoadRequest& request, const SceneLoading& loading) {
    if (input == builtin_spheres_name) return {builtin_spheres_scene(), false, true};
    if (is_atoms_input(input, request.options)) return {scene_of_atoms(input, loading.volumes)};
    if (is_scene_input(input) && !request.moves.empty()) return read_moved_scene(input, request.moves, loading);
    return is_scene_input(input) ? read_scene(input, loading) : read_volume(input, request, loading);
}

}  // namespace

void add_contents(Scene& scene, Scene part, const fs::path& input, std::vector<std::string>& warnings) {
    auto visible = static_cast<std::size_t>(std::ranges::count_if(scene.volumes, &Layer::visible));
    for (Layer& layer : part.volumes) {
        if (layer.visible) layer.visible = ++visible <= most_visible_layers;
    }
    if (visible > most_visible_layers) {
        warnings.push_back(fmt::format("{}: only {} layers can be seen at once, so the rest are hidden", input.string(),
                                       most_visible_layers));
    }
    append_layers(scene, std::move(part.volumes));
    add_annotations(scene.annotations, part.annotations);
    add_cuts(scene.cuts, part.cuts);
    if (scene.slices == Slices()) scene.slices = part.slices;
    std::ranges::move(part.spheres, std::back_inserter(scene.spheres));
    std::ranges::move(part.clip, std::back_inserter(scene.clip));

    std::int64_t spheres = 0;
    for (const SphereGroup& group : scene.spheres) spheres += sphere_count(group);
    if (spheres > most_spheres) {
        throw FileError(input, fmt::format("'spheres' come to {}, but the limit is {}", spheres, most_spheres));
    }
    if (scene.cuts.lassos.size() > most_lassos) {
        throw FileError(input,
                        fmt::format("'lassos' come to {}, but the limit is {}", scene.cuts.lassos.size(), most_lassos));
    }
    if (scene.clip.size() > most_clip_planes) {
        throw FileError(
            input, fmt::format("'clip' planes come to {}, but the limit is {}", scene.clip.size(), most_clip_planes));
    }
}

ScenePart read_inputs(std::span<const fs::path> inputs, const LoadRequest& request, SceneLoading loading,
                      Scene& keyed) {
    ScenePart whole;
    const bool only_data = std::ranges::none_of(inputs, is_scene_input);
    bool lit = false;
    for (const fs::path& input : inputs) {
        ScenePart part = read_input(input, request, loading);
        if (&input == inputs.data() && part.scene.animation != Animation()) {
            keyed = part.scene;
        } else if (!part.scene.animation.keyframes.empty()) {
            loading.warnings.push_back(fmt::format("{}: only the first input's keyframes count", input.string()));
        }
        if (part.has_mode && !loading.mode) loading.mode = part.scene.mode;
        if (!whole.scene.background) whole.scene.background = part.scene.background;
        if (is_scene_input(input) && !is_builtin(input) && !std::exchange(lit, true)) {
            whole.scene.path = part.scene.path;
            whole.scene.shadows = part.scene.shadows;
        }
        // A built-in's camera knows nothing of what is loaded beside it.
        if (part.has_camera && !whole.has_camera && (inputs.size() == 1 || !is_builtin(input))) {
            whole.scene.camera = part.scene.camera;
            whole.has_camera = true;
        }
        if (only_data && whole.scene.shadows == Shadows()) whole.scene.shadows = part.scene.shadows;
        add_contents(whole.scene, std::move(part.scene), input, loading.warnings);
    }
    whole.scene.mode = loading.mode.value_or(Mode::dvr);
    if (only_data) show_maps_around_atoms(whole.scene, 0, loading.volumes, loading.progress);
    if (!lit && whole.scene.mode == Mode::path) whole.scene.path = with_studio({});
    return whole;
}

ScenePart read_inputs_like(std::span<const fs::path> inputs, const LoadRequest& request, const SceneLoading& loading) {
    std::vector<Layer> files;
    std::vector<fs::path> atom_files;
    for (const fs::path& input : inputs) {
        if (is_scene_input(input)) throw FileError(input, "is a scene, but --like puts a look on data files");
        if (is_atoms_input(input, request.options)) {
            atom_files.push_back(input);
        } else {
            loading.volumes.open(files.emplace_back(Layer{.path = input, .options = request.options}));
        }
    }
    ScenePart whole = read_scene_like(*request.adjustments.like, files, loading, atom_files);
    repeat_maps_around_atoms(whole.scene, loading.volumes);
    whole.scene.mode = loading.mode.value_or(whole.scene.mode);
    return whole;
}

}  // namespace raylume
