#pragma once
// Loops from stored voxels to texels.
#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "scene/voxel_type.h"

namespace raylume::conversion {

template <typename Stored>
auto as_number(Stored stored) {
    if constexpr (std::is_same_v<Stored, Half>) {
        return static_cast<float>(stored);
    } else {
        return stored;
    }
}

struct Range {
    long double least = std::numeric_limits<long double>::infinity();
    long double greatest = -std::numeric_limits<long double>::infinity();
    bool has_gaps = false;

    void include(const Range& other) {
        least = std::min(least, other.least);
        greatest = std::max(greatest, other.greatest);
        has_gaps |= other.has_gaps;
    }
};

template <typename Stored>
Range finite_range(std::span<const Stored> voxels) {
    using Number = decltype(as_number(Stored{}));
    Number least = std::numeric_limits<Number>::max();
    Number greatest = std::numeric_limits<Number>::lowest();
    bool has_gaps = false;
    for (const Stored stored : voxels) {
        const Number value = as_number(stored);
        if constexpr (std::is_floating_point_v<Number>) {
            if (!std::isfinite(value)) {
                has_gaps = true;
                continue;
            }
        }
        least = std::min(least, value);
        greatest = std::max(greatest, value);
    }
    if (least > greatest) return {.has_gaps = has_gaps};
    return {static_cast<long double>(least), static_cast<long double>(greatest), has_gaps};
}

/// Makes infinities NaN and finds the finite range. It works on the bits, where the compiler can use vectors.
template <typename Float, typename Bits>
Range clean_floats(std::span<Bits> texels, Bits exponent) {
    constexpr Bits magnitude = std::numeric_limits<Bits>::max();
    const auto ordered = [](Bits bits) {
        return static_cast<Bits>(bits ^ ((bits >> (8 * sizeof bits - 1)) & magnitude));
    };
    Bits least = magnitude;
    Bits greatest = ordered(-1);
    Bits gaps = 0;
    for (Bits& bits : texels) {
        const Bits gap = (bits & exponent) == exponent ? -1 : 0;
        least = std::min(least, static_cast<Bits>((ordered(bits) & ~gap) | (magnitude & gap)));
        greatest = std::max(greatest, static_cast<Bits>((ordered(bits) & ~gap) | (~magnitude & gap)));
        gaps |= gap;
        bits |= gap;
    }
    if (least > greatest) return {.has_gaps = true};
    const auto number = [&](Bits key) {
        return static_cast<long double>(as_number(std::bit_cast<Float>(ordered(key))));
    };
    return {number(least), number(greatest), gaps != 0};
}

template <typename Texel>
Range unorm_range(std::span<const Texel> texels) {
    const Range range = finite_range(texels);
    return {range.least / std::numeric_limits<Texel>::max(), range.greatest / std::numeric_limits<Texel>::max()};
}

/// The difference is taken in the stored type, so that values far from zero keep their detail.
template <typename Texel, typename Stored>
void narrow(std::span<const Stored> stored, long double origin, double gain, std::span<Texel> out) {
    using Number = decltype(as_number(Stored{}));
    const auto zero = static_cast<Number>(origin);
    std::ranges::transform(stored, out.begin(), [&](Stored value) {
        const auto scaled = static_cast<double>(as_number(value) - zero) * gain;
        return static_cast<Texel>(std::is_integral_v<Texel> ? scaled + 0.5 : scaled);
    });
}

template <typename Texel, typename Stored>
void rank_labels(std::span<const Stored> stored, const std::vector<long double>& labels, std::span<Texel> out) {
    auto previous = as_number(stored.front());
    const auto rank_of = [&](auto value) {
        const auto label = std::isfinite(static_cast<double>(value)) ? static_cast<long double>(value) : 0;
        const auto rank = std::ranges::lower_bound(labels, label) - labels.begin();
        return static_cast<Texel>(std::min(rank, std::ssize(labels) - 1));
    };
    Texel rank = rank_of(previous);
    std::ranges::transform(stored, out.begin(), [&](Stored value) {
        if (as_number(value) != previous) rank = rank_of(previous = as_number(value));
        return rank;
    });
}

template <typename Stored>
std::uint8_t colour_level(Stored value, double gain) {
    const double level = static_cast<double>(value) * gain;
    return std::isfinite(level) ? static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0))) : 0;
}

template <typename Stored>
void fill_colour_channel(std::span<const Stored> stored, double gain, std::uint8_t* out) {
    for (const Stored value : stored) {
        *out = colour_level(value, gain);
        out += 4;
    }
}

template <typename Texel>
void flip_signs(std::span<Texel> texels) {
    for (Texel& texel : texels) texel ^= Texel{1} << (8 * sizeof(Texel) - 1);
}

}  // namespace raylume::conversion
