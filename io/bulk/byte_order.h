#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <string_view>

namespace raylume {

/// One number that was stored in the given order.
template <typename Number>
Number to_native(Number stored, std::endian order) {
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(Number)>>(stored);
    if (order != std::endian::native) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
}

/// A field of a binary header, which must be long enough.
template <typename Number>
Number number_at(std::string_view header, std::size_t offset, std::endian order) {
    std::array<char, sizeof(Number)> bytes{};
    header.copy(bytes.data(), bytes.size(), offset);
    return to_native(std::bit_cast<Number>(bytes), order);
}

/// Puts a run of numbers, each `value_bytes` long, into native order.
void make_native(std::span<std::byte> values, std::size_t value_bytes, std::endian order);

}  // namespace raylume
