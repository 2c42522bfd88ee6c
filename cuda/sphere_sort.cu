// Puts the spheres in the order of their tree. A thread stands for a leaf, and a block for a run of leaves.
// Near the root, each round sorts all the spheres by their node and their place along its parting axis, which settles
// two levels. Each block then settles the levels below it in shared memory.
#include <algorithm>
#include <bit>
#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "cuda/check.h"
#include "cuda/memory.h"
#include "cuda/sphere_kernels.h"
#include "render/tree_shape.h"

namespace raylume::cuda {
namespace {

constexpr int block_levels = 7;
constexpr int block_leaves = 1 << block_levels;
constexpr int leaf_slots = TreeShape::most_in_a_leaf;
constexpr int levels_in_a_round = 2;
constexpr float endless = 3e38F;

/// A centre and a radius.
using Place = std::array<float, 4>;

__device__ Place place_of(float4 shape) { return {shape.x, shape.y, shape.z, sqrtf(shape.w)}; }

__device__ float along(const Place& place, int axis) {
    return axis == 0 ? place[0] : axis == 1 ? place[1] : axis == 2 ? place[2] : place[3];
}

struct Range {
    Place least;
    Place greatest;

    __device__ static Range empty() {
        return {{endless, endless, endless, endless}, {-endless, -endless, -endless, -endless}};
    }

    __device__ void include(const Place& low, const Place& high) {
        for (int i = 0; i < 4; ++i) {
            least[i] = fminf(least[i], low[i]);
            greatest[i] = fmaxf(greatest[i], high[i]);
        }
    }
};

/// Turns a place within a range into a whole number of some bits, along the range's parting axis.
class Ruler {
public:
    __device__ Ruler(const Range& range, int bits)
        : axis_(parting_axis(range.least, range.greatest)),
          start_(along(range.least, axis_)),
          last_((1U << bits) - 1),
          scale_(last_ / fmaxf(along(range.greatest, axis_) - start_, 1e-20F)) {}

    __device__ unsigned operator()(const Place& place) const {
        return min(__float2uint_rz((along(place, axis_) - start_) * scale_), last_);
    }

private:
    int axis_;
    float start_;
    unsigned last_;
    float scale_;
};

/// Gives each thread the range of the `threads` around it, a power of two. The whole block must call it.
__device__ Range range_of_threads(Range range, int threads) {
    __shared__ Range of_warp[block_leaves / 32];
    for (int step = 1; step < min(threads, 32); step *= 2) {
        Range other;
        for (int i = 0; i < 4; ++i) {
            other.least[i] = __shfl_xor_sync(~0U, range.least[i], step);
            other.greatest[i] = __shfl_xor_sync(~0U, range.greatest[i], step);
        }
        range.include(other.least, other.greatest);
    }
    if (threads <= 32) return range;
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = range;
    __syncthreads();
    for (int step = 1; step < threads / 32; ++step) {
        const Range& other = of_warp[(threadIdx.x / 32) ^ step];
        range.include(other.least, other.greatest);
    }
    __syncthreads();
    return range;
}

struct Slots {
    int first;
    int end;
};

__device__ Slots slots_of(const TreeShape& tree, int first_leaf, int leaves) {
    return {tree.first_slot(min(first_leaf, tree.leaves)), tree.first_slot(min(first_leaf + leaves, tree.leaves))};
}

__device__ Slots slots_of_block(const TreeShape& tree) {
    return slots_of(tree, blockIdx.x * block_leaves, block_leaves);
}

__global__ void number_slots(TreeShape tree, int* order) {
    const Slots slots = slots_of_block(tree);
    for (int slot = slots.first + threadIdx.x; slot < slots.end; slot += block_leaves) order[slot] = slot;
}

__global__ void measure_blocks(TreeShape tree, const float4* shapes, const int* order, Range* of_block) {
    const Slots slots = slots_of_block(tree);
    Range range = Range::empty();
#pragma unroll 4
    for (int slot = slots.first + threadIdx.x; slot < slots.end; slot += block_leaves) {
        const Place place = place_of(__ldg(shapes + order[slot]));
        range.include(place, place);
    }
    range = range_of_threads(range, block_leaves);
    if (threadIdx.x == 0) of_block[blockIdx.x] = range;
}

/// Here a block stands for a node, which spans `blocks` of the others.
__global__ void measure_nodes(const Range* of_block, int blocks, Range* of_node) {
    Range range = Range::empty();
    for (int i = threadIdx.x; i < blocks; i += block_leaves) {
        const Range& other = of_block[blockIdx.x * blocks + i];
        range.include(other.least, other.greatest);
    }
    range = range_of_threads(range, block_leaves);
    if (threadIdx.x == 0) of_node[blockIdx.x] = range;
}

__global__ void write_keys(TreeShape tree, const float4* shapes, const int* order, const Range* of_node, int blocks,
                           int place_bits, unsigned* keys) {
    const unsigned node = blockIdx.x / blocks;
    const Ruler ruler(of_node[node], place_bits);
    const Slots slots = slots_of_block(tree);
#pragma unroll 4
    for (int slot = slots.first + threadIdx.x; slot < slots.end; slot += block_leaves) {
        keys[slot] = node << place_bits | ruler(place_of(__ldg(shapes + order[slot])));
    }
}

/// `from` and `to` may be the same.
__global__ void __launch_bounds__(block_leaves)
    settle_blocks(TreeShape tree, const float4* shapes, const int* from, int* to) {
    constexpr int place_bits = 11;
    using Sort = cub::BlockRadixSort<unsigned, block_leaves, leaf_slots, unsigned short>;
    __shared__ Sort::TempStorage sort_memory;
    __shared__ Place places[block_leaves * leaf_slots];
    __shared__ unsigned short order[block_leaves * leaf_slots];

    const Slots slots = slots_of_block(tree);
    const int count = slots.end - slots.first;
    for (int i = threadIdx.x; i < count; i += block_leaves) {
        places[i] = place_of(__ldg(shapes + from[slots.first + i]));
        order[i] = i;
    }
    __syncthreads();

    const Slots leaf = slots_of(tree, blockIdx.x * block_leaves + threadIdx.x, 1);
    const int own = leaf.end - leaf.first;
    for (int leaves = min(tree.leaves, block_leaves); leaves > 1; leaves /= 2) {
        unsigned short members[leaf_slots];
        Range range = Range::empty();
        for (int i = 0; i < leaf_slots; ++i) {
            members[i] = i < own ? order[leaf.first - slots.first + i] : 0;
            if (i < own) range.include(places[members[i]], places[members[i]]);
        }
        const Ruler ruler(range_of_threads(range, leaves), place_bits);
        // The slots that leaves have to spare sort last, by a bit of their own.
        const int key_bits = place_bits + __ffs(block_leaves / leaves);
        unsigned keys[leaf_slots];
        for (int i = 0; i < leaf_slots; ++i) {
            keys[i] = i < own ? threadIdx.x / leaves << place_bits | ruler(places[members[i]]) : ~0U;
        }
        Sort(sort_memory).Sort(keys, members, 0, key_bits);
        for (int i = 0; i < leaf_slots; ++i) order[threadIdx.x * leaf_slots + i] = members[i];
        __syncthreads();
    }

    int indices[leaf_slots];
    for (int i = 0; i < leaf_slots; ++i) {
        const int slot = i * block_leaves + threadIdx.x;
        indices[i] = slot < count ? from[slots.first + order[slot]] : 0;
    }
    __syncthreads();
    for (int i = 0; i < leaf_slots; ++i) {
        const int slot = i * block_leaves + threadIdx.x;
        if (slot < count) to[slots.first + slot] = indices[i];
    }
}

}  // namespace

void sort_into_tree(const float4* shapes, int count, float4* tree_store, cudaStream_t stream) {
    constexpr const char* action = "sorting the spheres";
    const TreeShape tree(count);
    const int blocks = std::max(tree.leaves / block_leaves, 1);
    const int upper_levels = std::countr_zero(static_cast<unsigned>(blocks));

    // The slots' shapes come later, so their room holds the keys and the second copy of the order.
    auto* const final_order = reinterpret_cast<int*>(tree_store);
    const std::size_t stride = tree.shapes_offset() / sizeof(int);
    cub::DoubleBuffer<int> order(final_order, final_order + stride);
    cub::DoubleBuffer<unsigned> keys(reinterpret_cast<unsigned*>(final_order + 2 * stride),
                                     reinterpret_cast<unsigned*>(final_order + 3 * stride));
    Buffer<Range> ranges;
    Buffer<std::byte> sort_memory;

    number_slots<<<blocks, block_leaves, 0, stream>>>(tree, order.Current());
    for (int level = 0; level < upper_levels; level += levels_in_a_round) {
        const int nodes = 1 << level;
        const int place_bits = std::min(32 - level, 24);
        ranges.reserve(2 * static_cast<std::size_t>(blocks), action);
        Range* const of_node = ranges.get() + blocks;
        measure_blocks<<<blocks, block_leaves, 0, stream>>>(tree, shapes, order.Current(), ranges.get());
        measure_nodes<<<nodes, block_leaves, 0, stream>>>(ranges.get(), blocks / nodes, of_node);
        write_keys<<<blocks, block_leaves, 0, stream>>>(tree, shapes, order.Current(), of_node, blocks / nodes,
                                                        place_bits, keys.Current());
        std::size_t bytes = 0;
        check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, order, count, 0, 32, stream), action);
        sort_memory.reserve(bytes, action);
        check(cub::DeviceRadixSort::SortPairs(sort_memory.get(), bytes, keys, order, count, 0, level + place_bits,
                                              stream),
              action);
    }
    settle_blocks<<<blocks, block_leaves, 0, stream>>>(tree, shapes, order.Current(), final_order);
    check(cudaGetLastError(), action);
    check(cudaStreamSynchronize(stream), action);
}

}  // namespace raylume::cuda
