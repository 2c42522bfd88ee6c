#pragma once
// How files of atoms come up, alone and with their map.
#include <string>
#include <string_view>
#include <vector>

#include "io/inputs.h"
#include "scene/scene.h"

namespace raylume {

/// The stops of a built-in colour map. Empty if there is none of that name.
std::vector<glm::dvec3> colour_map_stops(std::string_view name);

/// Empty unless the stops are those of a built-in colour map.
std::string colour_map_name(const std::vector<glm::dvec3>& stops);

/// Opens the file, and colours it by what it holds: its own colours, its elements, or else a column of values.
Atoms plain_atoms(const std::filesystem::path& path, OpenedVolumes& files);

/// For a file that is opened by itself and not from a scene: a simulation's box is drawn, and atoms cast soft shadows.
Scene scene_of_atoms(const std::filesystem::path& path, OpenedVolumes& files);

/// Opens each crystal's map again, repeated around the atoms, if some of them lie outside it.
void repeat_maps_around_atoms(Scene& scene, OpenedVolumes& files);

/// Makes translucent surfaces, near the atoms, of the maps from layer `first` on that the atoms lie in, and makes the
/// atoms small. Returns whether the atoms sit in the density of one, as its own model's do.
bool show_maps_around_atoms(Scene& scene, std::size_t first, OpenedVolumes& files, Progress& progress);

}  // namespace raylume
