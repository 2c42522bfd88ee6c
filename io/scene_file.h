#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/inputs.h"
#include "io/output_file.h"
#include "scene/scene.h"

namespace raylume {

/// The version that is written, and the newest that is read.
inline constexpr std::uint64_t scene_version = 1;

/// What one input brings to a scene.
struct ScenePart {
    Scene scene;
    bool has_mode = false;
    bool has_camera = false;
};

/// What the inputs of one scene share while they load.
struct SceneLoading {
    std::optional<Mode> mode;  ///< Once set, it holds for every later input.
    double aspect = 1;
    OpenedVolumes& volumes;
    Progress& progress;
    std::vector<std::string>& warnings;
};

/// Reads a scene file and opens its volumes. Throws FileError or Cancelled.
ScenePart read_scene(const std::filesystem::path& path, const SceneLoading& loading);

/// Writes every setting, with paths relative to the file. The caller commits it.
void write_scene(const Scene& scene, OutputFile& file);

}  // namespace raylume
