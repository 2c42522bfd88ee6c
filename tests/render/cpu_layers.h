#pragma once
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "scene/scene.h"
#include "tests/scene/made_volume.h"

namespace raylume::test {

/// One for each texel format of a scalar layer.
inline constexpr std::array scalar_types{VoxelType::uint8, VoxelType::int16, VoxelType::float16, VoxelType::float32};

inline double uniform(std::mt19937& random, double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
}

inline glm::dvec3 uniform_point(std::mt19937& random, double low, double high) {
    return {uniform(random, low, high), uniform(random, low, high), uniform(random, low, high)};
}

/// Noisy waves between -100 and 155 with hollows at -100; in bytes, 100 more. Floats have a few NaN and infinities.
inline std::shared_ptr<MemoryVolume> wavy_volume(std::mt19937& random, const VolumeInfo& info) {
    const glm::dvec3 pace = uniform_point(random, 0.08, 0.3);
    const auto wave = [&](int x, int y, int z) {
        const double height = std::cos(pace.x * x) + std::cos(pace.y * y) + std::cos(pace.z * z);
        return std::clamp(80 * height + uniform(random, 0, 12), 0.0, 255.0) - 100;
    };
    const auto with_gaps = [&](int x, int y, int z, int) {
        constexpr std::array gaps{std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()};
        const bool gap = (x / 9 + y / 9 + z / 9) % 4 == 2 && random() % 200 == 0;
        return gap ? gaps.at(random() % 2) : static_cast<float>(wave(x, y, z));
    };
    const auto in_half = [&](int x, int y, int z, int) {
        const float whole = std::round(with_gaps(x, y, z, 0));
        const auto bits = std::bit_cast<std::uint32_t>(std::isfinite(whole) ? whole * 0x1p-112F : whole);
        return Half{static_cast<std::uint16_t>((bits >> 16 & 0x8000) | (bits >> 13 & 0x7FFF))};
    };
    switch (info.type) {
        case VoxelType::uint8:
            return made_volume(
                info, [&](int x, int y, int z, int) { return static_cast<std::uint8_t>(wave(x, y, z) + 100); });
        case VoxelType::int16:
            return made_volume(info,
                               [&](int x, int y, int z, int) { return static_cast<std::int16_t>(wave(x, y, z)); });
        case VoxelType::float16:
            return made_volume(info, in_half);
        default:
            return made_volume(info, with_gaps);
    }
}

/// Such waves on a sheared grid, under a transfer function that hides the hollows and has a narrow spike.
inline Layer wavy_layer(std::mt19937& random, VoxelType type, const Extent& size) {
    VolumeInfo info{.type = type, .size = size};
    for (int axis = 0; axis < 3; ++axis) {
        info.index_to_world[axis] = glm::dvec4(uniform_point(random, -0.2, 0.2), 0);
        info.index_to_world[axis][axis] = uniform(random, 0.7, 1.6);
    }
    Layer layer{.voxels = wavy_volume(random, info), .brightness = uniform(random, 0.8, 1.2)};
    layer.transfer.offset = type == VoxelType::uint8 ? 100 : 0;
    const double spike = uniform(random, 40, 100);
    const double haze = uniform(random, 0.01, 0.1);
    for (const glm::dvec2 point :
         {glm::dvec2(-80, 0), {0, haze}, {spike - 3, haze}, {spike, 0.7}, {spike + 3, haze}, {150, 0.4}}) {
        layer.transfer.points.push_back({point.x, uniform_point(random, 0, 1), point.y});
    }
    return layer;
}

}  // namespace raylume::test
