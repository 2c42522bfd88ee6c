// The programs of path mode.
#include <algorithm>

#include "cuda/cast_kernel.cuh"

namespace raylume::rays {
namespace {

template <int PROGRAM, bool COUNTING = false, bool BRICKED = false>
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
__host__ __device__ constexpr int path_blocks(int program) { return program == PROGRAM_PATH ? 6 : 5; }

template <int program>
__global__ void __launch_bounds__(block_threads)
    grid_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings) {
    const int2 place = pixel_in_block(threadIdx.x);
    const int x = blockIdx.x * block_width + place.x;
    const int y = blockIdx.y * block_height + place.y + frame.first_row;
    rays::Resources resources{frame, bindings};
    if (x < frame.width && y < frame.end_row) rays::PathCode<program>::run_path_pass(resources, x, y);
}

/// Takes a pixel of the launch that no thread has yet, tile by tile. False when there is none.
__device__ bool take_pixel(const rays::Frame& frame, unsigned* taken, int& x, int& y) {
    const unsigned tiles_across = (frame.width + warp_width - 1) / warp_width;
    for (;;) {
        const unsigned number = atomicAdd(taken, 1);
        const int top = frame.first_row + number / 32 / tiles_across * warp_height;
        if (top >= frame.end_row) return false;
        x = number / 32 % tiles_across * warp_width + number % warp_width;
        y = top + number % 32 / warp_width;
        if (x < frame.width && y < frame.end_row) return true;
    }
}

/// trace_pixel of render/rays/path/path.h, turned inside out. Rays differ widely in length, so a warp stops flying when
/// enough of its threads have arrived; those get their next ray, or sample, or pixel, and all fly on together.
template <int program>
__global__ void __launch_bounds__(block_threads, path_blocks(program))
    path_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings,
                unsigned long long* fetches) {
    using Code = rays::PathCode<program>;
    rays::Resources resources{frame, bindings};
    auto* const taken = reinterpret_cast<unsigned*>(bindings.stores[STORE_LIGHTS]);
    const int last_sample = frame.path.first_sample + frame.path.samples - 1;

    typename Code::Path path{};
    typename Code::Encounter met{};
    typename Code::Flight flight{};
    path.stage = STAGE_DONE;
    path.sample_number = last_sample;
    int layer = 0;
    bool working = true;
    for (;;) {
        if (working && !Code::is_flying(flight)) {
            if (path.stage != STAGE_DONE) {
                met = Code::after_flight(met, layer, flight, path.stage == STAGE_SHADOW);
                layer = Code::is_any_layer() && layer + 1 < frame.layer_count ? layer + 1 : 0;
                if (layer == 0) path = Code::follow(resources, path, met);
            }
            if (path.stage == STAGE_DONE) {
                const bool full = path.sample_number == last_sample;
                if (full) working = take_pixel(frame, taken, path.x, path.y);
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

template <int program>
void launch_paths(const rays::Frame& frame, const Bindings& bindings, const Target& target, cudaStream_t stream) {
    int device = 0;
    int multiprocessors = 0;
    check(cudaGetDevice(&device), "asking for the device");
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device), "asking for its size");
    const int needed = (frame.width * (frame.end_row - frame.first_row) + block_threads - 1) / block_threads;
    check(cudaMemsetAsync(bindings.stores[STORE_LIGHTS], 0, sizeof(unsigned), stream), "sharing out the pixels");
    path_kernel<program><<<std::min(needed, multiprocessors * path_blocks(program)), block_threads, 0, stream>>>(
        frame, bindings, target.fetches);
}

template <int program>
void launch_grid(const rays::Frame& frame, const Bindings& bindings, cudaStream_t stream) {
    const dim3 blocks((frame.width + block_width - 1) / block_width,
                      (frame.end_row - frame.first_row + block_height - 1) / block_height);
    grid_kernel<program><<<blocks, block_threads, 0, stream>>>(frame, bindings);
}

}  // namespace

bool launch_path_pass(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                      cudaStream_t stream) {
    switch (program) {
        case PROGRAM_PATH:
            launch_paths<PROGRAM_PATH>(frame, bindings, target, stream);
            break;
        case PROGRAM_PATH_GENERAL:
            launch_paths<PROGRAM_PATH_GENERAL>(frame, bindings, target, stream);
            break;
        case PROGRAM_MAJORANT_RANGES:
            launch_grid<PROGRAM_MAJORANT_RANGES>(frame, bindings, stream);
            break;
        case PROGRAM_MAJORANTS:
            launch_grid<PROGRAM_MAJORANTS>(frame, bindings, stream);
            break;
        case PROGRAM_MAJORANT_SPREAD:
            launch_grid<PROGRAM_MAJORANT_SPREAD>(frame, bindings, stream);
            break;
        default:
            return false;
    }
    check(cudaGetLastError(), "launching the path tracer");
    return true;
}

}  // namespace raylume::cuda
