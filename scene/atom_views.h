#pragma once
// How a scene of atoms, with or without their map, is first seen. Only first frames count, so nothing is read.
#include <optional>
#include <vector>

#include "scene/scene.h"

namespace raylume {

/// A molecule lies across the picture and shows its broadest side. Nothing for a simulation's box or other scenes.
std::optional<Camera> view_of_molecule(const Scene& scene);

/// Points that the picture must hold, as seen by `camera`. Empty if the scene shows more than atoms and their maps.
std::vector<glm::dvec3> outline_of_atoms(const Scene& scene, const Camera& camera);

}  // namespace raylume
