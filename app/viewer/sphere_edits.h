#pragma once
// What the spheres panel and the mouse do to spheres and atoms.
#include <optional>
#include <string>
#include <vector>

#include "scene/atoms.h"
#include "scene/picking.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume::viewer {

/// Every step of the history holds a copy of a list, so a larger random group is not turned into one.
inline constexpr std::int64_t most_edited_by_hand = 10'000;

bool has_atoms(const Scene& scene);

/// Nothing if there is no such sphere, or if it cannot be edited by hand.
std::optional<Sphere> editable_sphere(const Scene& scene, const PickedSphere& which);

/// These two turn a random group into a list. The sphere must be editable.
void replace_sphere(Scene& scene, const PickedSphere& which, const Sphere& sphere);
void delete_sphere(Scene& scene, const PickedSphere& which);

/// Adds it to `group` if that can be edited by hand, and else to a list.
PickedSphere add_sphere(Scene& scene, std::size_t group, const glm::dvec3& centre);

/// Adds the name to the list, or takes it out.
void toggle_name(std::vector<std::string>& names, const std::string& name);

/// Selects the atom's residue alone, or beside the others. One that was selected so is dropped.
void select_residue(Atoms& atoms, const AtomFrame& frame, std::size_t atom, bool beside_others);

/// Its first line names the atom, such as "CA, LYS 296, chain A". The others give its values.
std::vector<std::string> describe_atom(const AtomFrame& frame, std::size_t atom, std::string_view colour_by);

/// The two scenes as one, if `more` brings a map for the atoms of `open` or atoms for its map.
/// Throws FileError or Cancelled.
std::optional<Scene> joined_as_map_and_model(const Scene& open, const Scene& more, double aspect, Progress& progress);

}  // namespace raylume::viewer
