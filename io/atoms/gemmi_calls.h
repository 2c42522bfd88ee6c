#pragma once
// Gemmi's tables of elements and space groups. Its headers are slow to compile, and so are included in one file.
#include <optional>
#include <string_view>
#include <vector>

#include "scene/repeated_map.h"

namespace raylume {

struct Element {
    int number = 0;
    std::string_view symbol;
    double radius = 0;  ///< Van der Waals', in ångström.
};

/// The symbol may be in any letter case.
std::optional<Element> element_with_symbol(std::string_view symbol);
std::optional<Element> element_with_number(int number);

/// Of a space group in CCP4's numbering, the identity first. Empty if there is no such group.
std::vector<SymmetryOperation> symmetry_operations(int space_group);

}  // namespace raylume
