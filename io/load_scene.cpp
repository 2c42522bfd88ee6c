#include "io/load_scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/builtins.h"
#include "io/scene_file.h"
#include "scene/default_look.h"
#include "scene/error.h"
#include "scene/value_sample.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

ScenePart read_volume(const fs::path& input, const OpenOptions& options, const SceneLoading& loading) {
    Layer file{.path = input, .options = options};
    loading.volumes.open(file);
    const Mode mode = loading.mode.value_or(Mode::dvr);
    const bool solid = mode == Mode::dvr || mode == Mode::iso;
    if (input == builtin_volume_name && solid) return {builtin_volume_scene(file, loading.aspect), false, true};

    ScenePart part{{.volumes = default_layers(file, mode, loading.progress)}};
    const VolumeInfo& info = file.voxels->info();
    if (info.kind != VolumeKind::rgb && std::ssize(part.scene.volumes) < info.channels) {
        loading.warnings.push_back(fmt::format("{}: has {} channels, of which the first {} are loaded", input.string(),
                                               info.channels, part.scene.volumes.size()));
    }
    return part;
}

ScenePart read_input(const fs::path& input, const OpenOptions& options, const SceneLoading& loading) {
    if (input == builtin_spheres_name) return {builtin_spheres_scene(), false, true};
    return is_scene_input(input) ? read_scene(input, loading) : read_volume(input, options, loading);
}

/// Adds what `part` shows to `scene`, within the limits of one scene.
void add_contents(Scene& scene, Scene part, const fs::path& input, std::vector<std::string>& warnings) {
    auto visible = static_cast<std::size_t>(std::ranges::count_if(scene.volumes, &Layer::visible));
    for (Layer& layer : part.volumes) {
        if (layer.visible) layer.visible = ++visible <= most_visible_layers;
    }
    if (visible > most_visible_layers) {
        warnings.push_back(fmt::format("{}: only {} layers can be seen at once, so the rest are hidden", input.string(),
                                       most_visible_layers));
    }
    std::ranges::move(part.volumes, std::back_inserter(scene.volumes));
    std::ranges::move(part.spheres, std::back_inserter(scene.spheres));
    std::ranges::move(part.clip, std::back_inserter(scene.clip));

    std::int64_t spheres = 0;
    for (const SphereGroup& group : scene.spheres) spheres += sphere_count(group);
    if (spheres > most_spheres) {
        throw FileError(input, fmt::format("'spheres' come to {}, but the limit is {}", spheres, most_spheres));
    }
    if (scene.clip.size() > most_clip_planes) {
        throw FileError(
            input, fmt::format("'clip' planes come to {}, but the limit is {}", scene.clip.size(), most_clip_planes));
    }
}

std::vector<glm::dvec3> outline_of(const Scene& scene, Progress& progress) {
    std::vector<glm::dvec3> outline;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) std::ranges::copy(sample_outline(layer, progress), std::back_inserter(outline));
    }
    return outline;
}

}  // namespace

LoadedScene load_scene(std::span<const fs::path> inputs, const LoadRequest& request, Progress& progress) {
    LoadedScene loaded;
    Scene& scene = loaded.scene;
    OpenedVolumes volumes(progress, loaded.warnings);
    SceneLoading loading{request.mode, request.aspect, volumes, progress, loaded.warnings};

    // Where inputs disagree on the mode, the background or the camera, the first wins.
    std::optional<Camera> camera;
    for (const fs::path& input : inputs) {
        ScenePart part = read_input(input, request.options, loading);
        if (part.has_mode && !loading.mode) loading.mode = part.scene.mode;
        if (!scene.background) scene.background = part.scene.background;
        // A built-in's camera knows nothing of what is loaded beside it.
        if (part.has_camera && !camera && (inputs.size() == 1 || !is_builtin(input))) camera = part.scene.camera;
        add_contents(scene, std::move(part.scene), input, loaded.warnings);
    }
    scene.mode = loading.mode.value_or(Mode::dvr);
    if (!camera) {
        // A scene file that brings its own look costs no reading of voxels.
        const bool only_data = std::ranges::none_of(inputs, is_scene_input);
        camera =
            default_camera(scene, request.aspect, only_data ? outline_of(scene, progress) : std::vector<glm::dvec3>());
    }
    scene.camera = *camera;

    if (request.options != OpenOptions() && !inputs.empty() && std::ranges::all_of(inputs, is_scene_input)) {
        loaded.warnings.push_back(
            fmt::format("{}: --raw, --spacing and --series do not apply to a scene, which has its own keys for them",
                        inputs.front().string()));
    }
    return loaded;
}

void save_scene(const Scene& scene, const fs::path& path) {
    OutputFile file(path);
    write_scene(scene, file);
    file.commit();
}

}  // namespace raylume
