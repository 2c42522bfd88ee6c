#pragma once
#include <filesystem>
#include <map>
#include <span>
#include <vector>

// For scenes whose volumes, atoms or environment are no longer where the scene file says.
namespace raylume {

struct SceneLoading;
struct ScenePart;

/// From where a scene file says that a file is, to where it is now. Both are absolute.
using Moves = std::map<std::filesystem::path, std::filesystem::path>;

/// The files that a scene names, that do not exist and are not among `moves`; each once. Throws FileError.
std::vector<std::filesystem::path> missing_data(const std::filesystem::path& scene_file, const Moves& moves);

/// The first of `missing` is now at `found`, or in that folder. Also gives those of the others that lie beside it as
/// they did before, or in the same folder.
Moves follow_move(std::span<const std::filesystem::path> missing, const std::filesystem::path& found);

/// Like read_scene(), with the data at its new places. The scene file is not changed.
ScenePart read_moved_scene(const std::filesystem::path& scene_file, const Moves& moves, const SceneLoading& loading);

}  // namespace raylume
