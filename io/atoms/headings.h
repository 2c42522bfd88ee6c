#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "io/atoms/atom_table.h"

// What the headings of a table of particles mean, as people and programs write them.
namespace raylume {

/// Role::word for one that is not known.
Role role_of_heading(std::string_view heading);

/// Also settles what a heading cannot say alone, such as whether "r" is red or a radius.
std::vector<Column> columns_headed(const Fields& headings);

/// The unit that the text ends in, as "x [nm]" does. In metres, or 0 for one of no known length, such as pixels.
std::optional<double> unit_in(std::string_view text);

}  // namespace raylume
