#pragma once
// The kernel that runs a program of the ray code. Each family of programs has a file, so that they compile apart.
#include "cuda/prelude.cuh"

#include "cuda/check.h"

namespace raylume::cuda {
namespace {

// A warp takes a compact tile, so that its rays read the same voxels and end at about the same time.
constexpr int warp_width = 8;
constexpr int warp_height = 4;
constexpr int block_width = 2 * warp_width;
constexpr int block_height = 2 * warp_height;
constexpr int block_threads = block_width * block_height;

__device__ int2 pixel_in_block(int thread) {
    const int warp = thread / 32;
    return {warp % 2 * warp_width + thread % warp_width, warp / 2 * warp_height + thread % 32 / warp_width};
}

/// Ten blocks leave each thread 48 registers: more warps to hide the fetches' waits behind, and nothing spilled in
/// the loops. Turing holds eight at most.
__host__ __device__ constexpr int blocks_at_once(int program, bool bricked) {
    if (bricked) return program >= PROGRAM_GENERAL ? 5 : 8;
    if (program == PROGRAM_LIT || program == PROGRAM_LIT_CACHED) return 8;
#if __CUDA_ARCH__ == 750
    return program >= PROGRAM_GENERAL ? 5 : 8;
#else
    return program >= PROGRAM_GENERAL ? 5 : 10;
#endif
}

/// The frame, with its inverse view matrix, is a grid constant: it lies in constant memory and travels with the launch.
template <int program, bool counting, bool bricked = false>
__global__ void __launch_bounds__(block_threads, blocks_at_once(program, bricked))
    cast_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings, Target target) {
    const int2 place = pixel_in_block(threadIdx.x);
    const int x = blockIdx.x * block_width + place.x + (bricked ? frame.first_column : 0);
    const int y = blockIdx.y * block_height + place.y + frame.first_row;

    // These read the transfer function at every step.
    constexpr bool transfer_from_pairs = program >= PROGRAM_DVR && program <= PROGRAM_LIT;
    rays::Resources resources{frame, bindings, transfer_from_pairs};
    rays::Page pages[bricked && !HAS_ONE_LAYER(program) ? MOST_LAYERS : 1];  // One alone stays in registers.
    resources.pages = pages;
    using Code = rays::Code<program, counting, bricked>;
    glm::vec4 colour;
    const bool staged = STAGES_SPHERES(program) && frame.spheres_in_tiles != 0;
    if (staged) {
        resources.tile = glm::vec4(x - place.x, y - place.y, block_width, block_height);
        colour = Code::run_tile(resources, x, y);
    }
    if (x >= (bricked ? frame.end_column : frame.width) || y >= frame.end_row || (staged && program >= FIRST_PASS))
        return;

    if (program >= FIRST_PASS) {
        Code::run_pass(resources, x, y);
    } else if (!staged) {
        colour = Code::pixel_colour(resources, x, y);
    }
    if (counting && target.fetches != nullptr) {
        atomicAdd(target.fetches, static_cast<unsigned long long>(resources.fetches));
    }
    if (program >= FIRST_PASS) return;

    const int pixel = y * frame.width + x;
    if (frame.keep_samples != 0) {
        if (frame.sample_weight < 1.0f) {
            colour = glm::mix(rays::from_cuda(target.means[pixel]), colour, frame.sample_weight);
        }
        target.means[pixel] = {colour.x, colour.y, colour.z, colour.w};
    }
    const glm::vec4 levels = Code::pixel_levels(resources, colour);
    target.pixels[pixel] = make_uchar4(levels.x, levels.y, levels.z, levels.w);
}

/// Launches the program if it is one of `programs`, and says whether it was.
template <bool counting, bool bricked, int... programs>
bool launch_of(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
               cudaStream_t stream) {
    const int columns = bricked ? frame.end_column - frame.first_column : frame.width;
    const dim3 blocks((columns + block_width - 1) / block_width,
                      (frame.end_row - frame.first_row + block_height - 1) / block_height);
    const auto launch = [&](auto kernel) {
        kernel<<<blocks, block_threads, 0, stream>>>(frame, bindings, target);
        check(cudaGetLastError(), "launching the ray caster");
        return true;
    };
    return ((program == programs && launch(cast_kernel<programs, counting, bricked>)) || ...);
}

template <bool counting, int... programs>
constexpr auto launch_among = launch_of<counting, false, programs...>;

}  // namespace
}  // namespace raylume::cuda
