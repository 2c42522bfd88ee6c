#pragma once
// Compiled as C++17 too: see io/CMakeLists.txt.
#include <functional>
#include <string_view>
#include <vector>

namespace raylume {

/// Takes a loop's tags and then its values row by row, or one tag and its value. Both are views into the text,
/// and values keep their quotes.
using CifVisitor = std::function<void(const std::vector<std::string_view>& tags, std::vector<std::string_view> values)>;

/// Visits the items of all blocks. Throws an Error that gives the line.
void scan_cif(std::string_view text, const CifVisitor& visit);

}  // namespace raylume
