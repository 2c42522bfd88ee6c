#pragma once
// Compiles the ray code as C++.
#define FN static inline

#include "render/cpu/cpu_volume.h"
#include "render/glm_prelude.h"

namespace raylume::rays {

struct Resources {
    const Frame& frame;
    std::array<const cpu::CpuVolume*, MOST_LAYERS> volumes{};
    const SphereArrays* spheres = nullptr;
    int fetches = 0;
};

/// Interpolates `read(index)`. Each step is a + (b - a) f, which keeps an even region exactly even.
template <typename Read>
auto trilinear(const Extent& size, vec3 position, Read read) {
    std::array<std::int64_t, 3> low{};
    std::array<std::int64_t, 3> next{};
    vec3 fraction;
    for (int axis = 0; axis < 3; ++axis) {
        const float place = clamp(position[axis] - 0.5F, 0.0F, static_cast<float>(size[axis] - 1));
        low[axis] = to_int(place);
        next[axis] = low[axis] + 1 < size[axis] ? 1 : 0;
        fraction[axis] = place - static_cast<float>(low[axis]);
    }
    const auto between = [](auto a, auto b, float f) { return a + (b - a) * f; };
    const auto row = [&](std::int64_t i) { return between(read(i), read(i + next[0]), fraction.x); };
    const auto slice = [&](std::int64_t i) { return between(row(i), row(i + next[1] * size[0]), fraction.y); };
    const std::int64_t first = (low[2] * size[1] + low[1]) * size[0] + low[0];
    return between(slice(first), slice(first + next[2] * size[0] * size[1]), fraction.z);
}

/// Calls `use` with a function from a voxel's index to its stored number, and the number that stands for 1.
template <typename Use>
float with_texels(const cpu::CpuVolume& volume, Use use) {
    const auto stored = [&]<typename Texel>(Texel, int pitch) {
        return [texels = reinterpret_cast<const Texel*>(volume.texels.get()), pitch](std::int64_t i) {
            return static_cast<float>(texels[i * pitch]);
        };
    };
    switch (volume.format) {
        case TexelFormat::unorm8: return use(stored(std::uint8_t{}, 1)) / 255;
        case TexelFormat::unorm16: return use(stored(std::uint16_t{}, 1)) / 65535;
        case TexelFormat::float16: return use(stored(Half{}, 1));
        case TexelFormat::float32: return use(stored(float{}, 1));
        case TexelFormat::rgba8: break;
    }
    return use(stored(std::uint8_t{}, 4)) / 255;
}

FN float value_at(RESOURCES, int layer, vec3 position) {
    ++resources.fetches;
    const cpu::CpuVolume& volume = *resources.volumes[layer];
    return with_texels(volume, [&](auto read) { return trilinear(volume.size, position, read); });
}

FN vec3 colour_at(RESOURCES, int layer, vec3 position) {
    ++resources.fetches;
    const cpu::CpuVolume& volume = *resources.volumes[layer];
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(volume.texels.get());
    const auto read = [&](std::int64_t i) { return vec3(bytes[4 * i + 1], bytes[4 * i + 2], bytes[4 * i + 3]); };
    return trilinear(volume.size, position, read) / 255.0F;
}

FN float texel_at(RESOURCES, int layer, int x, int y, int z) {
    ++resources.fetches;
    const cpu::CpuVolume& volume = *resources.volumes[layer];
    return with_texels(volume, [&](auto read) { return read((z * volume.size[1] + y) * volume.size[0] + x); });
}

/// This back end keeps no gradients, so no program that it runs comes here.
FN vec3 cached_gradient_at(RESOURCES, vec3 /*position*/) { return vec3(0); }

FN vec4 transfer_at(RESOURCES, int layer, float x) {
    const std::vector<vec4>& entries = resources.volumes[layer]->tables.texture;
    const int last = static_cast<int>(entries.size()) - 1;
    const float place = clamp(x - 0.5F, 0.0F, to_float(last));
    const int low = to_int(place);
    return entries[low] + (entries[min(low + 1, last)] - entries[low]) * (place - to_float(low));
}

FN vec4 table_at(RESOURCES, int layer, int index) { return resources.volumes[layer]->tables.tables[index]; }

FN int guide_at(RESOURCES, int layer, vec3 position) {
    const auto cell = [&](int axis) { return to_int(clamp(position[axis], 0.0F, LAYER.size[axis])) / CELL_VOXELS; };
    return resources.volumes[layer]->guide[(cell(2) * LAYER.cells_y + cell(1)) * LAYER.cells_x + cell(0)];
}

FN int guide_byte(RESOURCES, int cell) { return resources.volumes[0]->guide[cell]; }
FN vec2 range_at(RESOURCES, int cell) { return resources.volumes[0]->ranges[cell]; }
FN vec4 global_sphere(RESOURCES, int index) { return resources.spheres->shapes[index]; }
FN vec4 constant_sphere(RESOURCES, int index) { return global_sphere(resources, index); }
FN vec4 sphere_colour(RESOURCES, int index) { return resources.spheres->colours[index]; }
FN int fetches_made(RESOURCES) { return resources.fetches; }

template <int PROGRAM, bool COUNTING>
struct Code {
#include "render/rays/all.h"
};

}  // namespace raylume::rays
