#pragma once
#include <filesystem>
#include <memory>
#include <string_view>

#include "scene/scene.h"

namespace raylume {

inline constexpr std::string_view builtin_spheres_name = "builtin:spheres";
inline constexpr std::string_view builtin_volume_name = "builtin:volume";

/// True for "builtin:NAME", whether or not there is one of that name.
bool is_builtin(const std::filesystem::path& input);

/// Opens "builtin:volume", "builtin:phantom" or "builtin:phantom-EDGE". Any other name is a FileError.
std::shared_ptr<const VoxelSource> builtin_volume(const std::filesystem::path& name, const OpenOptions& options);

/// Forty random spheres, one world unit to a pixel at 1024x1024.
Scene builtin_spheres_scene();

/// Shows "builtin:volume", which `layer` has opened, at its best.
Scene builtin_volume_scene(Layer layer, double aspect);

}  // namespace raylume
