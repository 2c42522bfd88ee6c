#include "scene/stored_bounds.h"

#include <array>
#include <bit>
#include <cstring>

namespace raylume {
namespace {

/// Integers that are ordered as the voxels are: compilers vectorise their least and greatest, but not those of reals.
template <typename Voxel>
struct Ordered {
    using Key = Voxel;
    static Key key_of(Key bits) { return bits; }
    static bool is_gap(Key /*bits*/) { return false; }
    static long double value_of(Key key) { return key; }
};

template <typename Real, typename Bits, Bits exponent>
struct OrderedReal {
    using Key = Bits;
    static Key key_of(Key bits) { return static_cast<Key>(bits < 0 ? bits ^ std::numeric_limits<Key>::max() : bits); }
    static bool is_gap(Key bits) { return (bits & exponent) == exponent; }
    static long double value_of(Key key) { return static_cast<double>(std::bit_cast<Real>(key_of(key))); }
};
template <>
struct Ordered<Half> : OrderedReal<Half, std::int16_t, 0x7C00> {};
template <>
struct Ordered<float> : OrderedReal<float, std::int32_t, 0x7F800000> {};
template <>
struct Ordered<double> : OrderedReal<double, std::int64_t, 0x7FF0000000000000> {};

}  // namespace

StoredBounds bounds_of(const VoxelRegion& part, const VoxelRegion& region, const std::byte* voxels, VoxelType type) {
    return visit_type(type, [&]<typename Voxel>(Voxel) {
        using Order = Ordered<Voxel>;
        using Key = typename Order::Key;
        using Limits = std::numeric_limits<Key>;
        // Rows are often short, so they are folded onto each other first, and only the result along its length.
        constexpr std::int64_t strip = 64;
        std::array<Key, strip> lows;
        std::array<Key, strip> highs;
        std::array<Key, strip> gaps{};
        lows.fill(Limits::max());
        highs.fill(Limits::min());
        const auto fold = [&](std::int64_t first, std::int64_t width) {
            for (std::size_t x = 0; x < static_cast<std::size_t>(width); ++x) {
                Key bits = 0;
                std::memcpy(&bits, voxels + (static_cast<std::size_t>(first) + x) * sizeof bits, sizeof bits);
                const bool gap = Order::is_gap(bits);
                const Key low = gap ? Limits::max() : Order::key_of(bits);
                const Key high = gap ? Limits::min() : Order::key_of(bits);
                lows[x] = low < lows[x] ? low : lows[x];
                highs[x] = high > highs[x] ? high : highs[x];
                if constexpr (!std::is_integral_v<Voxel>) gaps[x] = static_cast<Key>(gaps[x] | static_cast<Key>(gap));
            }
        };
        for (std::int64_t z = part.first[2]; z < part.first[2] + part.size[2]; ++z) {
            for (std::int64_t y = part.first[1]; y < part.first[1] + part.size[1]; ++y) {
                const std::int64_t row = (z - region.first[2]) * region.size[1] + y - region.first[1];
                const std::int64_t first = row * region.size[0] + part.first[0] - region.first[0];
                for (std::int64_t x = 0; x < part.size[0]; x += strip)
                    fold(first + x, std::min(strip, part.size[0] - x));
            }
        }
        const Key least = std::ranges::min(lows);
        const Key greatest = std::ranges::max(highs);
        const bool has_gaps = std::ranges::max(gaps) != 0;
        if (least > greatest) return StoredBounds{no_bounds.least, no_bounds.greatest, has_gaps};
        return StoredBounds{Order::value_of(least), Order::value_of(greatest), has_gaps};
    });
}

StoredBounds bounds_of_voxel(const std::byte* voxel, VoxelType type) {
    constexpr VoxelRegion one{.size = {1, 1, 1}};
    return bounds_of(one, one, voxel, type);
}

}  // namespace raylume
