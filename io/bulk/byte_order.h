#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>

namespace raylume {

inline constexpr std::endian foreign_byte_order =
    std::endian::native == std::endian::little ? std::endian::big : std::endian::little;

/// One number that was stored in the given order.
template <typename Number>
Number to_native(Number stored, std::endian order) {
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(Number)>>(stored);
    if (order != std::endian::native) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
}

/// Puts a run of numbers, each `value_bytes` long, into native order.
void make_native(std::span<std::byte> values, std::size_t value_bytes, std::endian order);

}  // namespace raylume
