#pragma once
#include <variant>

#include "io/load_scene.h"

namespace raylume::viewer {

/// The presets that a file holds: at least one.
struct PresetList {
    std::filesystem::path file;
    std::vector<std::string> names;
};

/// Like load_scene(), except that a lone preset file is listed. Only its contents tell one in JSON from a scene.
std::variant<LoadedScene, PresetList> load_scene_or_presets(std::span<const std::filesystem::path> inputs,
                                                            const LoadRequest& request, Progress& progress);

}  // namespace raylume::viewer
