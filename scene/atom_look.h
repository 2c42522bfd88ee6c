#pragma once
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "scene/atoms.h"

namespace raylume {

/// Among an AtomChoice's residues, this stands for each of the names that programs give to water.
inline constexpr std::string_view any_water = "water";

bool is_water(std::string_view residue);
bool same_letters(std::string_view a, std::string_view b);  ///< Whatever their case.

/// Distinct colours for things that have no order, without end.
glm::dvec3 palette_colour(std::size_t index);

/// What Atoms::colour_by may name in this frame.
std::vector<std::string> colour_columns(const AtomFrame& frame);

/// The radius of the small spheres that draw a cell's edges.
double outline_radius(const Cell& cell);

/// A word keeps the colour that it has in the `first` frame. A column that the frame lacks gives element colours.
ShownAtoms apply_look(std::shared_ptr<const AtomFrame> frame, const Atoms& look, const AtomFrame& first);

}  // namespace raylume
