#pragma once
// In a file, a keyframe holds only the keys that differ among the keyframes, or from the scene.
#include "io/scene_json.h"

namespace raylume {

/// `scene` is the rest of `file`, whose volumes are not opened again.
Animation read_animation(const JsonFile& file, const Scene& scene, const SceneLoading& loading);

Json animation_json(const Scene& scene, const std::optional<std::filesystem::path>& scene_file);

/// The animation of `keyed`, from the file at `path`, for a scene that has been changed since. Its keyframes take each
/// change that they do not themselves animate.
Animation animation_carried(const Scene& keyed, const std::filesystem::path& path, const Scene& changed,
                            const SceneLoading& loading);

}  // namespace raylume
