#pragma once
#include <filesystem>
#include <string>

#include "scene/scene.h"

namespace raylume::viewer {

/// The last part of a path, also where it ends in a separator.
std::string short_name(const std::filesystem::path& path);

std::int64_t sphere_count(const Scene& scene);
std::size_t visible_layers(const Scene& scene);

/// Adds the volumes and spheres of `more`, and fits the camera if they would be out of sight.
Scene joined(Scene scene, const Scene& more, double aspect);

/// Points the layers that show `old` at `file`, the same voxels at another size, and keeps them as opaque as they were.
Scene with_respaced_volume(Scene scene, const VoxelSource& old, const Layer& file);

/// Puts `fresh` in place of the layers that show `old`.
Scene with_replaced_volume(Scene scene, const VoxelSource& old, const std::vector<Layer>& fresh);

}  // namespace raylume::viewer
