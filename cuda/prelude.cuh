#pragma once
// Compiles the ray code for CUDA. GLM needs the driver's header first.
#include <cuda.h>
#include <cuda_fp16.h>
#define GLM_FORCE_CUDA
#define FN static __device__ __forceinline__

#include "cuda/kernels.h"
#include "render/glm_prelude.h"

namespace raylume::rays {

static __constant__ float4 constant_spheres[cuda::most_constant_spheres];
#if V_TF == 2
static __shared__ uint2 shared_transfer[1024];
#endif

struct Resources {
    const Frame& frame;
    const cuda::Bindings& bindings;
    int fetches = 0;  // Compiled away unless a kernel reads it.
};

FN vec4 from_cuda(float4 v) { return {v.x, v.y, v.z, v.w}; }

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
#if V_TF == 0
    return from_cuda(tex2D<float4>(resources.bindings.layers[layer].transfer, x, 0.5f));
#else
    const int i = min(max(__float_as_int(x + 12582911.5f) - 0x4B400000, 0), resources.bindings.layers[layer].transfer_entries - 1);
#if V_TF == 1
    const uint2 t = __ldg(resources.bindings.layers[layer].transfer_texels + i);
#else
    const uint2 t = shared_transfer[i];
#endif
    const float2 a = __half22float2(*reinterpret_cast<const __half2*>(&t.x)), b = __half22float2(*reinterpret_cast<const __half2*>(&t.y));
    return {a.x, a.y, b.x, b.y};
#endif
}

FN vec4 table_at(RESOURCES, int layer, int index) {
    return from_cuda(__ldg(resources.bindings.layers[layer].tables + index));
}

FN int guide_at(RESOURCES, int layer, vec3 p) {
    const vec3 cell = p * (1.0f / CELL_VOXELS);
#if V_GUIDE == 0
    return tex3D<std::uint8_t>(resources.bindings.layers[layer].guide, cell.x, cell.y, cell.z);
#else
    return __ldg(resources.bindings.layers[layer].guide_bytes + (int(cell.z) * LAYER.cells_y + int(cell.y)) * LAYER.cells_x + int(cell.x));
#endif
}

FN int guide_byte(RESOURCES, int cell) { return __ldg(resources.bindings.guide_bytes + cell); }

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
FN int fetches_made(RESOURCES) { return resources.fetches; }

template <int PROGRAM, bool COUNTING>
struct Code {
#include "render/rays/all.h"
};

}  // namespace raylume::rays
