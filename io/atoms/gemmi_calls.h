#pragma once
// All that is asked of gemmi, whose headers are slow to compile and so are included in one file.
#include <functional>
#include <optional>
#include <span>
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

/// Takes a loop's tags and then its values row by row, or one tag and its value. Both are views into the text,
/// and values keep their quotes.
using CifVisitor = std::function<void(std::span<const std::string_view> tags, std::vector<std::string_view> values)>;

/// Visits the items of all blocks. Throws an Error that gives the line.
void scan_cif(std::string_view text, const CifVisitor& visit);

}  // namespace raylume
