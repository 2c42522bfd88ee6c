#include "io/load_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <utility>

#include "io/layer_choices.h"
#include "io/merge_inputs.h"
#include "io/presets/presets.h"
#include "io/scene_parts/animation.h"
#include "io/scene_patches.h"
#include "scene/default_camera.h"
#include "scene/light_direction.h"
#include "scene/value_sample.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

std::vector<glm::dvec3> outline_of(const Scene& scene, Progress& progress) {
    std::vector<glm::dvec3> outline;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) std::ranges::copy(sample_outline(layer, progress), std::back_inserter(outline));
    }
    return outline;
}

Camera turned_to(Camera camera, const View& view) {
    const double azimuth = glm::radians(view.azimuth);
    const double elevation = glm::radians(view.elevation);
    const glm::dvec3 level(std::sin(azimuth), -std::cos(azimuth), 0);
    constexpr glm::dvec3 z(0, 0, 1);
    camera.target = glm::dvec3(0);
    camera.position = level * std::cos(elevation) + z * std::sin(elevation);
    // Straight above or below, up is what it tends to on the way there.
    camera.up = std::abs(view.elevation) > 89.99 ? level * -std::sin(elevation) : z;
    return camera;
}

/// `from_data` allows reading voxels, to come closer. A scene file that brings its own look costs no such reading.
Camera final_camera(const ScenePart& whole, const Adjustments& asked, bool from_data, const SceneLoading& loading) {
    const Scene& scene = whole.scene;
    if (whole.has_camera && !asked.like && !asked.view) return scene.camera;
    const std::vector<glm::dvec3> outline = from_data ? outline_of(scene, loading.progress) : std::vector<glm::dvec3>();
    if (!whole.has_camera && !asked.view) return default_camera(scene, loading.aspect, outline);
    const Camera camera = whole.has_camera ? scene.camera : default_camera(scene, loading.aspect);
    return filling_the_picture(asked.view ? turned_to(camera, *asked.view) : camera, scene, loading.aspect, outline);
}

}  // namespace

LoadedScene load_scene(std::span<const fs::path> inputs, const LoadRequest& request, Progress& progress) {
    LoadedScene loaded;
    const Adjustments& asked = request.adjustments;
    // A slip in the preset is reported before any long load.
    const std::optional<Preset> preset =
        asked.preset ? std::optional(find_preset(*asked.preset, loaded.warnings)) : std::nullopt;
    const std::optional<Mode> set_mode = mode_among(asked.settings);
    OpenedVolumes volumes(progress, loaded.warnings);
    const SceneLoading loading{set_mode ? set_mode : request.mode, request.aspect, volumes, progress, loaded.warnings};

    Scene keyed;
    ScenePart whole =
        asked.like ? read_inputs_like(inputs, request, loading) : read_inputs(inputs, request, loading, keyed);
    if (asked.like) keyed.animation = whole.scene.animation;
    Scene& scene = whole.scene;
    if (asked.channel) choose_channel(scene, *asked.channel);
    if (asked.frame) choose_frame(scene, *asked.frame);
    if (preset) apply_preset(scene, *preset, progress);
    // The distance was measured from a camera that is about to move.
    if (asked.like || asked.view) scene.path.focus.reset();

    // The camera is fitted to what the other settings leave, and only then takes its own.
    std::vector<SceneSetting> of_camera;
    std::vector<SceneSetting> of_contents;
    std::vector<SceneSetting> of_animation;
    for (const SceneSetting& setting : asked.settings) {
        const std::string& key = setting.key.front();
        (key == "camera" ? of_camera : key == "animation" ? of_animation : of_contents).push_back(setting);
    }
    if (!of_contents.empty()) {
        ScenePart part = with_settings(scene, of_contents, loading);
        Scene changed{.mode = part.scene.mode, .background = part.scene.background, .camera = scene.camera};
        changed.path = part.scene.path;
        changed.shadows = part.scene.shadows;
        add_contents(changed, std::move(part.scene), "--set", loaded.warnings);
        scene = std::move(changed);
    }
    if (asked.slice) choose_slice(scene, *asked.slice);
    scene.camera = final_camera(whole, asked, std::ranges::none_of(inputs, is_scene_input), loading);
    if (!of_camera.empty()) {
        const ScenePart part = with_settings(scene, of_camera, loading);
        scene.camera = part.has_camera ? part.scene.camera : default_camera(scene, request.aspect);
    }
    if (!inputs.empty()) scene.animation = animation_carried(keyed, inputs.front(), scene, loading);
    if (!of_animation.empty()) scene.animation = with_settings(scene, of_animation, loading).scene.animation;
    scene.shadows = with_pinned_light(scene);
    loaded.scene = std::move(scene);

    if (request.options != OpenOptions() && loaded.scene.volumes.empty() && !inputs.empty() &&
        !is_scene_input(inputs.front())) {
        loaded.warnings.push_back(
            fmt::format("{}: --spacing and --series do not apply to atoms", inputs.front().string()));
    }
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
