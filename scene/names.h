#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace raylume {

/// Finds `name` among an enumeration's names, which are listed in the enumerators' order.
template <typename Enum>
std::optional<Enum> enumerator_named(std::span<const std::string_view> names, std::string_view name) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) return static_cast<Enum>(i);
    }
    return std::nullopt;
}

}  // namespace raylume
