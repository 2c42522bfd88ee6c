#include "io/atoms/gemmi_calls.h"

#include <algorithm>
#include <cmath>
#include <gemmi/elem.hpp>
#include <gemmi/symmetry.hpp>
#include <string>

namespace raylume {

std::optional<Element> element_with_number(int number) {
    if (number < 1 || number > static_cast<int>(gemmi::El::Og)) return std::nullopt;
    const auto element = static_cast<gemmi::El>(number);
    // The table is in floats, of two decimals.
    return Element{number, gemmi::element_name(element), std::round(gemmi::vdw_radius(element) * 100.0) / 100};
}

std::optional<Element> element_with_symbol(std::string_view symbol) {
    const auto letter = [](char each) { return (each >= 'A' && each <= 'Z') || (each >= 'a' && each <= 'z'); };
    if (symbol.size() > 2 || !std::ranges::all_of(symbol, letter)) return std::nullopt;
    return element_with_number(gemmi::Element(std::string(symbol)).atomic_number());
}

std::vector<SymmetryOperation> symmetry_operations(int space_group) {
    const gemmi::SpaceGroup* group = gemmi::find_spacegroup_by_number(space_group);
    if (group == nullptr) return {};
    std::vector<SymmetryOperation> operations;
    for (const gemmi::Op& op : group->operations()) {
        SymmetryOperation& operation = operations.emplace_back();
        for (int row = 0; row < 3; ++row) {
            const auto& turn = op.rot.at(static_cast<std::size_t>(row));
            for (int column = 0; column < 3; ++column) {
                operation.turn[column][row] = turn.at(static_cast<std::size_t>(column)) / double{gemmi::Op::DEN};
            }
            operation.shift[row] = op.tran.at(static_cast<std::size_t>(row)) / double{gemmi::Op::DEN};
        }
    }
    return operations;
}

}  // namespace raylume
