#pragma once
// The kernel that traces paths.
#include <algorithm>

#include "cuda/cast_kernel.cuh"

namespace raylume::rays {
namespace {

template <int PROGRAM, bool BRICKED = false, bool COUNTING = false>
struct PathCode {
#include "render/rays/all.h"
#include "render/rays/path/all.h"
};

}  // namespace
}  // namespace raylume::rays

namespace raylume::cuda {
namespace {

constexpr unsigned whole_warp = 0xffffffffU;

/// A warp flies on while more than one in this many of its threads do.
constexpr int threads_for_each_flier = 4;

/// Six blocks leave each thread 80 registers, which hold a path and its flight.
__host__ __device__ constexpr int path_blocks(int program, bool bricked) {
    return program == PROGRAM_PATH && !bricked ? 6 : 5;
}

/// Takes a pixel of the launch that no thread has yet, tile by tile. False when there is none.
template <bool bricked>
__device__ bool take_pixel(const rays::Frame& frame, unsigned* taken, int& x, int& y) {
    const int left = bricked ? frame.first_column : 0;
    const int right = bricked ? frame.end_column : frame.width;
    const unsigned tiles_across = (right - left + warp_width - 1) / warp_width;
    for (;;) {
        const unsigned number = atomicAdd(taken, 1);
        const int top = frame.first_row + number / 32 / tiles_across * warp_height;
        if (top >= frame.end_row) return false;
        x = left + number / 32 % tiles_across * warp_width + number % warp_width;
        y = top + number % 32 / warp_width;
        if (x < right && y < frame.end_row) return true;
    }
}

/// trace_pixel of render/rays/path/path.h, turned inside out. Rays differ widely in length, so a warp stops flying when
/// enough of its threads have arrived; those get their next ray, or sample, or pixel, and all fly on together.
template <int program, bool bricked>
__global__ void __launch_bounds__(block_threads, path_blocks(program, bricked))
    path_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings,
                unsigned long long* fetches) {
    using Code = rays::PathCode<program, bricked>;
    rays::Resources resources{frame, bindings};
    rays::Page pages[bricked && !HAS_ONE_LAYER(program) ? MOST_LAYERS : 1];
    resources.pages = pages;
    Code::close_pages(resources);
    auto* const taken = reinterpret_cast<unsigned*>(bindings.stores[STORE_LIGHTS]);
    const int last_sample = frame.path.first_sample + frame.path.samples - 1;

    typename Code::Path path{};
    typename Code::Encounter met{};
    typename Code::Flight flight{};
    path.stage = STAGE_DONE;
    path.sample_number = last_sample;
    int layer = 0;
    int traced = 0;  // In bricks, for this pixel.
    bool working = true;
    for (;;) {
        if (working && !Code::is_flying(flight)) {
            if (path.stage != STAGE_DONE) {
                met = Code::after_flight(met, layer, flight, path.stage == STAGE_SHADOW);
                layer = Code::is_any_layer() && layer + 1 < frame.layer_count ? layer + 1 : 0;
                if (layer == 0) path = Code::follow(resources, path, met);
            }
            if (path.stage == STAGE_DONE && bricked) {
                int number = traced > 0 ? Code::next_sample(resources, path.x, path.y, traced) : -1;
                while (number < 0 && working) {
                    traced = 0;
                    working = take_pixel<bricked>(frame, taken, path.x, path.y);
                    if (working) number = Code::next_sample(resources, path.x, path.y, traced);
                }
                ++traced;
                path = Code::begin_path(resources, path.x, path.y, number);
                if (!working) path.reach = 0;  // So that it asks for no brick.
            } else if (path.stage == STAGE_DONE) {
                const bool full = path.sample_number == last_sample;
                if (full) working = take_pixel<bricked>(frame, taken, path.x, path.y);
                path = Code::begin_path(resources, path.x, path.y,
                                        full ? frame.path.first_sample : path.sample_number + 1);
            }
            if (layer == 0) met = Code::begin_search(resources, path);
            flight = Code::flight_through(resources, layer, path, met);
            if (!working) flight.leave = 0;
        }
        const int workers = __popc(__ballot_sync(whole_warp, working));
        if (workers == 0) break;
        while (threads_for_each_flier * __popc(__ballot_sync(whole_warp, Code::is_flying(flight))) > workers) {
            if (Code::is_flying(flight)) flight = Code::fly_on(resources, layer, flight);
        }
    }
    if (fetches != nullptr) atomicAdd(fetches, static_cast<unsigned long long>(resources.fetches));
}

template <int program, bool bricked = false>
void launch_paths(const rays::Frame& frame, const Bindings& bindings, const Target& target, cudaStream_t stream) {
    int device = 0;
    int multiprocessors = 0;
    check(cudaGetDevice(&device), "asking for the device");
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device), "asking for its size");
    const int columns = bricked ? frame.end_column - frame.first_column : frame.width;
    const int needed = (columns * (frame.end_row - frame.first_row) + block_threads - 1) / block_threads;
    check(cudaMemsetAsync(bindings.stores[STORE_LIGHTS], 0, sizeof(unsigned), stream), "sharing out the pixels");
    path_kernel<program, bricked>
        <<<std::min(needed, multiprocessors * path_blocks(program, bricked)), block_threads, 0, stream>>>(
            frame, bindings, target.fetches);
}

}  // namespace
}  // namespace raylume::cuda
