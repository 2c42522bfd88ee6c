#pragma once
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/adjustments.h"
#include "io/moved_data.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

struct LoadRequest {
    OpenOptions options;       ///< For the data files among the inputs.
    double aspect = 1;         ///< Width over height of the picture that a default camera is fitted to.
    std::optional<Mode> mode;  ///< Replaces the inputs' mode. Default transfer functions are chosen to suit it.
    Adjustments adjustments;
    Moves moves;  ///< Of the data that scene files name.
};

struct LoadedScene {
    Scene scene;
    std::vector<std::string> warnings;  ///< Each names its file.
};

/// Makes one scene of scene files, data files, folders and "builtin:NAME", choosing whatever they leave open.
/// Any thread may call it. Throws Error or Cancelled.
LoadedScene load_scene(std::span<const std::filesystem::path> inputs, const LoadRequest& request, Progress& progress);

/// Writes a scene file with every default filled in. On failure an older file stays whole.
void save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace raylume
