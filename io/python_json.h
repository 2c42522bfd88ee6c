#pragma once
#include <string>
#include <string_view>

namespace raylume {

/// Python writes NaN, Infinity and -Infinity bare, which JSON does not allow. This puts them in quotes.
std::string quote_non_finite(std::string_view json);

}  // namespace raylume
