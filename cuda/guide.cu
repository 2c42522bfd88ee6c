// The kernels that build a volume's grids and its gradient cache.
#include "cuda/prelude.cuh"

#include "cuda/check.h"

namespace raylume::cuda {
namespace {

using Code = rays::Code<PROGRAM_GENERAL, false>;

__device__ void store_range(RangeView out, int cell, glm::vec2 range) {
    if (out.floats) {
        static_cast<float2*>(out.cells)[cell] = {range.x, range.y};
    } else {
        static_cast<ushort2*>(out.cells)[cell] = make_ushort2(range.x * 65535.0f + 0.5f, range.y * 65535.0f + 0.5f);
    }
}

template <typename Pass>
__global__ void pass_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings,
                            int3 size, Pass pass) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.z * blockDim.z + threadIdx.z;
    rays::Resources resources{frame, bindings};
    if (x < size.x && y < size.y && z < size.z) pass(resources, x, y, z);
}

template <typename Pass>
void launch_pass(const rays::Frame& frame, const Bindings& bindings, int3 size, dim3 block, Pass pass,
                 cudaStream_t stream, const char* action) {
    const dim3 blocks((size.x + block.x - 1) / block.x, (size.y + block.y - 1) / block.y,
                      (size.z + block.z - 1) / block.z);
    pass_kernel<<<blocks, block, 0, stream>>>(frame, bindings, size, pass);
    check(cudaGetLastError(), action);
}

int3 cells_of(const rays::Frame& frame) {
    return {frame.layers[0].cells_x, frame.layers[0].cells_y, frame.layers[0].cells_z};
}

// Passes that read textures want compact blocks; those that read buffers want whole rows.
constexpr dim3 texture_block(8, 4, 4);
constexpr dim3 buffer_block(32, 4, 2);

struct CellRanges {
    RangeView out;
    __device__ void operator()(rays::Resources& resources, int x, int y, int z) const {
        store_range(out, Code::cell_index(resources, x, y, z), Code::cell_range(resources, x, y, z));
    }
};

struct WidenRanges {
    RangeView out;
    __device__ void operator()(rays::Resources& resources, int x, int y, int z) const {
        store_range(out, Code::cell_index(resources, x, y, z), Code::widened_range(resources, x, y, z));
    }
};

struct Classify {
    std::uint8_t* out;
    __device__ void operator()(rays::Resources& resources, int x, int y, int z) const {
        const int cell = Code::cell_index(resources, x, y, z);
        out[cell] = Code::classify_cell(resources, cell);
    }
};

struct Spread {
    int axis;
    std::uint8_t* out;
    __device__ void operator()(rays::Resources& resources, int x, int y, int z) const {
        out[Code::cell_index(resources, x, y, z)] = Code::spread_distance(resources, x, y, z, axis);
    }
};

struct PackGradients {
    cudaSurfaceObject_t out;
    __device__ void operator()(rays::Resources& resources, int x, int y, int z) const {
        const glm::vec3 gradient = Code::packed_gradient(resources, x, y, z);
        surf3Dwrite(make_char4(gradient.x, gradient.y, gradient.z, 0), out, x * sizeof(char4), y, z);
    }
};

/// The slots are stacked along z.
struct PackSlotGradients {
    SlotList list;
    cudaSurfaceObject_t out;
    __device__ void operator()(rays::Resources& resources, int x, int y, int z) const {
        const int4 slot = list.slots[z / list.size.z];
        const glm::ivec3 texel(slot.x + x, slot.y + y, slot.z + z % list.size.z);
        const glm::vec3 origin(slot.x + list.border.x, slot.y + list.border.y, slot.z + list.border.z);
        const glm::vec3 gradient = rays::Code<PROGRAM_BRICK_GUIDE, false>::pack_gradient_among(
            resources, slot.w, origin, texel.x, texel.y, texel.z);
        surf3Dwrite(make_char4(gradient.x, gradient.y, gradient.z, 0), out, texel.x * sizeof(char4), texel.y, texel.z);
    }
};

}  // namespace

void launch_cell_ranges(const rays::Frame& frame, const Bindings& bindings, RangeView out, cudaStream_t stream) {
    launch_pass(frame, bindings, cells_of(frame), texture_block, CellRanges{out}, stream, "measuring the cells");
}

void launch_widen_ranges(const rays::Frame& frame, const Bindings& bindings, RangeView out, cudaStream_t stream) {
    launch_pass(frame, bindings, cells_of(frame), buffer_block, WidenRanges{out}, stream, "widening the cells' ranges");
}

void launch_classify(const rays::Frame& frame, const Bindings& bindings, std::uint8_t* out, cudaStream_t stream) {
    launch_pass(frame, bindings, cells_of(frame), buffer_block, Classify{out}, stream, "classifying the cells");
}

void launch_spread(const rays::Frame& frame, const Bindings& bindings, int axis, std::uint8_t* out,
                   cudaStream_t stream) {
    launch_pass(frame, bindings, cells_of(frame), buffer_block, Spread{axis, out}, stream, "measuring empty space");
}

void launch_pack_gradients(const rays::Frame& frame, const Bindings& bindings, cudaSurfaceObject_t out,
                           cudaStream_t stream) {
    const glm::ivec3 size(frame.layers[0].size);
    launch_pass(frame, bindings, {size.x, size.y, size.z}, texture_block, PackGradients{out}, stream,
                "caching gradients");
}

void launch_pack_slot_gradients(const rays::Frame& frame, const Bindings& bindings, const SlotList& list,
                                cudaSurfaceObject_t out, cudaStream_t stream) {
    launch_pass(frame, bindings, {list.size.x, list.size.y, list.size.z * list.count}, texture_block,
                PackSlotGradients{list, out}, stream, "caching gradients");
}

}  // namespace raylume::cuda
