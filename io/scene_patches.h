#pragma once
// Scenes that are changed as JSON and then read like any scene file, so that every key works and is checked.
#include <span>

#include "io/adjustments.h"
#include "io/scene_file.h"

namespace raylume {

/// Reads a scene with the opened `files` in place of its own, in order. Its own need not exist any more. What belongs
/// to a place or a time in them is left out: frames, clip planes, and spheres other than the groups that take
/// `atom_files`. Throws FileError or Cancelled.
ScenePart read_scene_like(const std::filesystem::path& path, std::span<const Layer> files, const SceneLoading& loading,
                          std::span<const std::filesystem::path> atom_files = {});

/// Throws FileError or Cancelled.
ScenePart with_settings(const Scene& scene, std::span<const SceneSetting> settings, SceneLoading loading);

/// The mode that the settings choose, if they name one.
std::optional<Mode> mode_among(std::span<const SceneSetting> settings);

}  // namespace raylume
