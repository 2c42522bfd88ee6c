#pragma once
// Compiles the ray code as C++.
#define FN static inline
#define STAGING 0

#include <atomic>
#include <cstring>

#include "render/cpu/cpu_volume.h"
#include "render/glm_prelude.h"

namespace raylume::rays {

struct Resources {
    const Frame& frame;
    std::array<const cpu::CpuVolume*, MOST_LAYERS> volumes{};
    const SphereArrays* spheres = nullptr;
    int fetches = 0;
    std::array<std::byte*, STORE_COUNT> stores{};
    std::array<Page, MOST_LAYERS> pages{};
};

/// Interpolates `read(texel)`. Each step is a + (b - a) f, which keeps an even region exactly even.
template <typename Texel, typename Read>
auto trilinear(const cpu::VoxelGrid& voxels, vec3 position, Read read) {
    const vec3 size = voxels.far_corner();
    // Counted from the voxel before the first, so that dropping the fraction rounds down.
    const vec3 place(clamp(position.x + 0.5F, 0.0F, size.x), clamp(position.y + 0.5F, 0.0F, size.y),
                     clamp(position.z + 0.5F, 0.0F, size.z));
    const glm::ivec3 high(place);
    const vec3 fraction = place - vec3(high);
    const auto between = [](auto a, auto b, float f) { return a + (b - a) * f; };
    const auto row = [&](int y, int z) {
        const Texel* texel = voxels.row<Texel>(y, z) + high.x;
        return between(read(texel[-1]), read(texel[0]), fraction.x);
    };
    const auto slice = [&](int z) {
        return between(row(max(high.y - 1, 0), z), row(min(high.y, to_int(size.y) - 1), z), fraction.y);
    };
    return between(slice(max(high.z - 1, 0)), slice(min(high.z, to_int(size.z) - 1)), fraction.z) /
           cpu::full_scale<Texel>;
}

FN float value_at(RESOURCES, int layer, vec3 position) {
    ++resources.fetches;
    const cpu::VoxelGrid& voxels = resources.volumes[layer]->voxels;
    return cpu::visit_format(voxels.format(), [&]<typename Texel>(Texel) {
        return trilinear<Texel>(voxels, position, [](Texel texel) { return cpu::stored_number(texel); });
    });
}

FN vec3 colour_at(RESOURCES, int layer, vec3 position) {
    ++resources.fetches;
    return trilinear<cpu::Rgba8>(resources.volumes[layer]->voxels, position,
                                 [](cpu::Rgba8 texel) { return vec3(texel[1], texel[2], texel[3]); });
}

FN float texel_at(RESOURCES, int layer, int x, int y, int z) {
    ++resources.fetches;
    const cpu::VoxelGrid& voxels = resources.volumes[layer]->voxels;
    return cpu::visit_format(voxels.format(), [&]<typename Texel>(Texel) {
        return cpu::stored_number(voxels.row<Texel>(y, z)[x]) / cpu::full_scale<Texel>;
    });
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
FN vec2 range_at(RESOURCES, int cell) { return resources.volumes[0]->ranges.at(cell); }
FN vec4 global_sphere(RESOURCES, int index) { return resources.spheres->shapes[index]; }
FN vec4 constant_sphere(RESOURCES, int index) { return global_sphere(resources, index); }
FN vec4 sphere_colour(RESOURCES, int index) { return resources.spheres->colours[index]; }

template <typename Element>
Element element_in(RESOURCES, int store, int index) {
    Element element;
    std::memcpy(&element, resources.stores[store] + sizeof element * index, sizeof element);
    return element;
}

FN vec4 vector_in(RESOURCES, int store, int index) { return element_in<vec4>(resources, store, index); }

/// Many threads mark the same page.
FN std::atomic_ref<int> word_of_pages(RESOURCES, int index) {
    return std::atomic_ref(reinterpret_cast<int*>(resources.stores[STORE_PAGES])[index]);
}

FN int word_in(RESOURCES, int store, int index) {
    if (store == STORE_PAGES) return word_of_pages(resources, index).load(std::memory_order_relaxed);
    return element_in<int>(resources, store, index);
}
FN void set_vector(RESOURCES, int store, int index, vec4 v) {
    std::memcpy(resources.stores[store] + sizeof v * index, &v, sizeof v);
}
FN void set_word(RESOURCES, int store, int index, int word) {
    if (store == STORE_PAGES) {
        word_of_pages(resources, index).store(word, std::memory_order_relaxed);
    } else {
        std::memcpy(resources.stores[store] + sizeof word * index, &word, sizeof word);
    }
}

FN int fetches_made(RESOURCES) { return resources.fetches; }

/// For code that includes the ray code with no such parameter of its own.
inline constexpr bool BRICKED = false;

template <int PROGRAM, bool COUNTING, bool BRICKED = false>
struct Code {
#include "render/rays/all.h"
};

}  // namespace raylume::rays
