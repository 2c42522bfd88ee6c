#pragma once
#include <string>
#include <string_view>

namespace raylume {

/// A key that sorts names as people count, "s2" before "s10", whatever their letter case.
std::string natural_key(std::string_view name);

}  // namespace raylume
