#pragma once
#include <optional>

#include "scene/atoms.h"

namespace raylume {

/// Tells each atom's element from what the file gives: symbols, atomic numbers, or the names of atoms and residues.
/// What is no element keeps its own label, and gets `particle_radius` or else one that suits this frame.
/// Returns the radius that such particles got, if there are any.
std::optional<double> choose_species(AtomFrame& frame, std::optional<double> particle_radius);

}  // namespace raylume
