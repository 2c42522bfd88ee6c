#pragma once
// Texels as C++ types.
#include <array>
#include <bit>
#include <limits>

#include "render/frame.h"
#include "render/texel_code.h"

namespace raylume {

using Rgba8 = std::array<std::uint8_t, 4>;

/// Calls `visitor` with a zero of the type that stores such texels.
template <typename Visitor>
decltype(auto) visit_format(TexelFormat format, Visitor&& visitor) {
    switch (format) {
        case TexelFormat::unorm8:
            return visitor(std::uint8_t{});
        case TexelFormat::unorm16:
            return visitor(std::uint16_t{});
        case TexelFormat::float16:
            return visitor(Half{});
        case TexelFormat::float32:
            return visitor(float{});
        case TexelFormat::rgba8:
            break;
    }
    return visitor(Rgba8{});
}

/// A fetch returns a texel's stored number over this.
template <typename Texel>
inline constexpr float full_scale = std::is_same_v<Texel, std::uint16_t>                          ? 65535
                                    : std::is_same_v<Texel, Half> || std::is_same_v<Texel, float> ? 1
                                                                                                  : 255;

template <typename Texel>
float stored_number(Texel texel) {
    return static_cast<float>(texel);
}
inline float stored_number(Rgba8 texel) { return texel[0]; }

// A texel's key is an integer that sorts as the texel does, with NaN first. Its type is one whose minimum every
// processor's vectors can take.

/// Turns the bits of a float into an integer of the same order, and back.
template <typename Key>
Key in_order(Key bits) {
    return static_cast<Key>(bits < 0 ? bits ^ std::numeric_limits<Key>::max() : bits);
}

inline std::uint8_t key_of(std::uint8_t texel) { return texel; }
inline std::uint8_t key_of(Rgba8 texel) { return texel[0]; }
inline std::int16_t key_of(std::uint16_t texel) { return static_cast<std::int16_t>(texel - 32768); }
// Texels sets every bit of a NaN, which sorts it below all numbers.
inline std::int16_t key_of(Half texel) { return in_order(std::bit_cast<std::int16_t>(texel)); }
inline std::int32_t key_of(float texel) { return in_order(std::bit_cast<std::int32_t>(texel)); }

template <typename Texel>
using KeyOf = decltype(key_of(Texel{}));

template <typename Texel>
float value_of(KeyOf<Texel> key) {
    if constexpr (full_scale<Texel> == 1) {
        const bool gap = key == std::numeric_limits<KeyOf<Texel>>::min();
        return gap ? -FAR_AWAY : static_cast<float>(std::bit_cast<Texel>(in_order(key)));
    } else {
        return static_cast<float>(key - std::numeric_limits<KeyOf<Texel>>::min()) / full_scale<Texel>;
    }
}

}  // namespace raylume
