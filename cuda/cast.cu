// The kernel that draws a frame.
#include "cuda/prelude.cuh"

#include <array>
#include <utility>

#include "cuda/check.h"

#ifndef V_WARP_W
#define V_WARP_W 8
#endif
#ifndef V_BW
#define V_BW 2
#endif
#ifndef V_BH
#define V_BH 2
#endif
#ifndef V_MINB
#define V_MINB 1
#endif
#ifndef V_QUAD
#define V_QUAD 1
#endif

namespace raylume::cuda {
namespace {

constexpr int warp_width = V_WARP_W;
constexpr int warp_height = 32 / warp_width;
constexpr int block_width = V_BW * warp_width;
constexpr int block_height = V_BH * warp_height;
constexpr int block_threads = block_width * block_height;

/// Texture units serve four threads at a time, fastest when their texels are close, so those get a 2x2 square.
__device__ int2 pixel_in_block(int thread) {
    const int warp = thread / 32;
    const int quad = thread % 32 / 4;
#if V_QUAD
    return {warp % V_BW * warp_width + quad % (warp_width / 2) * 2 + thread % 2,
            warp / V_BW * warp_height + quad / (warp_width / 2) * 2 + thread / 2 % 2};
#else
    return {warp % V_BW * warp_width + thread % warp_width + 0 * quad, warp / V_BW * warp_height + thread % 32 / warp_width};
#endif
}

/// The frame, with its inverse view matrix, is a grid constant: it lies in constant memory and travels with the launch.
template <int program, bool counting>
__global__ void __launch_bounds__(block_threads, V_MINB)
    cast_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings, Target target) {
#if V_TF == 2
    for (int i = threadIdx.x; i < bindings.layers[0].transfer_entries; i += block_threads) rays::shared_transfer[i] = bindings.layers[0].transfer_texels[i];
    __syncthreads();
#endif
    const int2 place = pixel_in_block(threadIdx.x);
    const int x = blockIdx.x * block_width + place.x;
    const int y = blockIdx.y * block_height + place.y + frame.first_row;
    if (x >= frame.width || y >= frame.end_row) return;

    rays::Resources resources{frame, bindings};
    glm::vec3 colour = rays::Code<program, counting>::pixel_colour(resources, x, y);
    if constexpr (counting) atomicAdd(target.fetches, static_cast<unsigned long long>(resources.fetches));

    const int pixel = y * frame.width + x;
    if (frame.keep_samples != 0) {
        if (frame.sample_weight < 1.0f) {
            colour = glm::mix(rays::xyz(rays::from_cuda(target.means[pixel])), colour, frame.sample_weight);
        }
        target.means[pixel] = {colour.x, colour.y, colour.z, 1.0f};
    }
    const glm::vec3 levels = colour * 255.0f + 0.5f;
    target.pixels[pixel] = make_uchar4(levels.x, levels.y, levels.z, 255);
}

template <int... programs>
auto kernel_for(int program, bool counting, std::integer_sequence<int, programs...>) {
#ifdef V_FEW
    return (counting ? std::array{cast_kernel<programs % 5, false>...} : std::array{cast_kernel<programs % 5, false>...}).at(program);
#else
    return (counting ? std::array{cast_kernel<programs, true>...} : std::array{cast_kernel<programs, false>...}).at(program);
#endif
}

}  // namespace

void check_kernels_run_here() {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, cast_kernel<PROGRAM_SPHERES, false>), "loading the kernels");
}

void write_constant_spheres(const float4* shapes, int count, cudaStream_t stream) {
    check(cudaMemcpyToSymbolAsync(rays::constant_spheres, shapes, count * sizeof(float4), 0, cudaMemcpyDeviceToDevice,
                                  stream),
          "copying spheres to constant memory");
}

void launch_cast(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream) {
    const auto kernel = kernel_for(program, target.fetches != nullptr, std::make_integer_sequence<int, PROGRAM_COUNT>());
    const dim3 blocks((frame.width + block_width - 1) / block_width,
                      (frame.end_row - frame.first_row + block_height - 1) / block_height);
    kernel<<<blocks, block_threads, 0, stream>>>(frame, bindings, target);
    check(cudaGetLastError(), "launching the ray caster");
}

}  // namespace raylume::cuda
