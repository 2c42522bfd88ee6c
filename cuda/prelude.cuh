#pragma once
// Compiles the ray code for CUDA. GLM needs the driver's header first.
#include <cuda.h>
#include <cuda_fp16.h>
#define GLM_FORCE_CUDA
#define FN static __device__ __forceinline__
#define STAGING 1

#include "cuda/kernels.h"
#include "render/glm_prelude.h"

namespace raylume::rays {

static __constant__ float4 constant_spheres[cuda::most_constant_spheres];

struct Resources {
    const Frame& frame;
    const cuda::Bindings& bindings;
    bool transfer_from_pairs = false;  // A constant in each kernel.
    vec4 tile{0};
    int fetches = 0;  // Compiled away unless a kernel reads it.
    Page* pages = nullptr;
};

FN vec4 from_cuda(float4 v) { return {v.x, v.y, v.z, v.w}; }

/// Adding this, rounding down, leaves a number's whole part in the low bits. A conversion takes eight times as long.
constexpr float whole_number_shift = 0x1p23f;
FN unsigned shifted_to_whole(float shifted) { return __float_as_uint(shifted) - __float_as_uint(whole_number_shift); }

FN float value_at(RESOURCES, int layer, vec3 p) {
    ++resources.fetches;
    return tex3D<float>(resources.bindings.layers[layer].voxels, p.x, p.y, p.z);
}

FN vec3 colour_at(RESOURCES, int layer, vec3 p) {
    ++resources.fetches;
    const float4 texel = tex3D<float4>(resources.bindings.layers[layer].voxels, p.x, p.y, p.z);
    return {texel.y, texel.z, texel.w};
}

FN float texel_at(RESOURCES, int layer, int x, int y, int z) {
    return value_at(resources, layer, vec3(x, y, z) + 0.5f);
}

FN vec3 cached_gradient_at(RESOURCES, vec3 p) {
    ++resources.fetches;
    return xyz(from_cuda(tex3D<float4>(resources.bindings.gradients, p.x, p.y, p.z)));
}

FN vec4 transfer_at(RESOURCES, int layer, float x) {
    const cuda::LayerView& view = resources.bindings.layers[layer];
    if (!resources.transfer_from_pairs) return from_cuda(tex2D<float4>(view.transfer, x, 0.5f));

    const float place = clamp(x - 0.5f, 0.0f, view.last_transfer_entry);
    const float shifted = __fadd_rd(place, whole_number_shift);
    const __half2 fraction = __float2half2_rn(place - (shifted - whole_number_shift));
    const uint4 pair = __ldg(view.transfer_pairs + shifted_to_whole(shifted));
    const auto blend = [&](unsigned entry, unsigned slope) {
        return __half22float2(__hfma2(reinterpret_cast<__half2&>(slope), fraction, reinterpret_cast<__half2&>(entry)));
    };
    const float2 red_green = blend(pair.x, pair.z);
    const float2 blue_extinction = blend(pair.y, pair.w);
    return {red_green.x, red_green.y, blue_extinction.x, blue_extinction.y};
}

FN vec4 table_at(RESOURCES, int layer, int index) {
    return from_cuda(__ldg(resources.bindings.layers[layer].tables + index));
}

FN int guide_at(RESOURCES, int layer, vec3 p) {
    const auto cell = [](float place) {
        return shifted_to_whole(__fmaf_rd(abs(place), 1.0f / CELL_VOXELS, whole_number_shift));
    };
    const unsigned index = (cell(p.z) * LAYER.cells_y + cell(p.y)) * LAYER.cells_x + cell(p.x);
    const unsigned last = LAYER.cells_x * LAYER.cells_y * LAYER.cells_z - 1;
    return __ldg(resources.bindings.layers[layer].guide + ::min(index, last));
}

FN int guide_byte(RESOURCES, int cell) { return __ldg(resources.bindings.layers[0].guide + cell); }

FN vec2 range_at(RESOURCES, int cell) {
    const cuda::RangeView ranges = resources.bindings.ranges;
    if (ranges.floats) {
        const float2 range = __ldg(static_cast<const float2*>(ranges.cells) + cell);
        return {range.x, range.y};
    }
    const ushort2 range = __ldg(static_cast<const ushort2*>(ranges.cells) + cell);
    return {__fdiv_rn(range.x, 65535.0f), __fdiv_rn(range.y, 65535.0f)};
}

FN vec4 constant_sphere(RESOURCES, int index) { return from_cuda(constant_spheres[index]); }
FN vec4 global_sphere(RESOURCES, int index) { return from_cuda(__ldg(resources.bindings.sphere_shapes + index)); }
FN vec4 sphere_colour(RESOURCES, int index) { return from_cuda(__ldg(resources.bindings.sphere_colours + index)); }

struct Stage {
    float4 spheres[TILE_SLOTS];
    int indices[TILE_SLOTS];
    int count;
};

/// Only the kernels that come here get shared memory.
FN Stage& stage() {
    __shared__ Stage of_block;
    return of_block;
}

FN vec4 tile_box(RESOURCES) { return resources.tile; }
FN int tile_thread(RESOURCES) { return threadIdx.x; }
FN void wait_for_tile(RESOURCES) { __syncthreads(); }
FN void clear_stage(RESOURCES) { stage().count = 0; }
FN void stage_sphere(RESOURCES, vec4 sphere, int index) {
    const int slot = atomicAdd(&stage().count, 1);
    stage().spheres[slot] = {sphere.x, sphere.y, sphere.z, sphere.w};
    stage().indices[slot] = index;
}
FN int staged_count(RESOURCES) { return stage().count; }
FN vec4 staged_sphere(RESOURCES, int slot) { return from_cuda(stage().spheres[slot]); }
FN int staged_index(RESOURCES, int slot) { return stage().indices[slot]; }

FN vec4 vector_in(RESOURCES, int store, int index) { return from_cuda(resources.bindings.stores[store][index]); }
FN int word_in(RESOURCES, int store, int index) {
    return reinterpret_cast<int*>(resources.bindings.stores[store])[index];
}
FN void set_vector(RESOURCES, int store, int index, vec4 v) {
    resources.bindings.stores[store][index] = {v.x, v.y, v.z, v.w};
}
FN void set_word(RESOURCES, int store, int index, int word) {
    reinterpret_cast<int*>(resources.bindings.stores[store])[index] = word;
}

#define READS_PAGES_QUICKLY
FN int byte_in_pages(RESOURCES, int first_word, int index) {
    const int* words = reinterpret_cast<const int*>(resources.bindings.stores[STORE_PAGES]) + first_word;
    return __ldg(reinterpret_cast<const std::uint8_t*>(words) + static_cast<unsigned>(index));
}
FN int cell_along(float place) { return shifted_to_whole(__fmaf_rd(place, 1.0f / CELL_VOXELS, whole_number_shift)); }

FN int fetches_made(RESOURCES) { return resources.fetches; }

template <int PROGRAM, bool COUNTING, bool BRICKED = false>
struct Code {
#include "render/rays/all.h"
};

}  // namespace raylume::rays
