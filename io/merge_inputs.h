#pragma once
#include <span>

#include "io/load_scene.h"
#include "io/scene_file.h"

namespace raylume {

/// Adds what `part` shows to `scene`, within the limits of one scene.
void add_contents(Scene& scene, Scene part, const std::filesystem::path& input, std::vector<std::string>& warnings);

/// Where inputs disagree on the mode, the background or the camera, the first wins. `keyed` becomes the first input's
/// scene, since only its keyframes can count their layers as the whole does.
ScenePart read_inputs(std::span<const std::filesystem::path> inputs, const LoadRequest& request, SceneLoading loading,
                      Scene& keyed);

/// Puts the look that `--like` names on data files.
ScenePart read_inputs_like(std::span<const std::filesystem::path> inputs, const LoadRequest& request,
                           const SceneLoading& loading);

}  // namespace raylume
