// The programs of path mode.
#include "cuda/path_kernel.cuh"

namespace raylume::cuda {
namespace {

template <int program>
__global__ void __launch_bounds__(block_threads)
    grid_kernel(const __grid_constant__ rays::Frame frame, const __grid_constant__ Bindings bindings) {
    const int2 place = pixel_in_block(threadIdx.x);
    const int x = blockIdx.x * block_width + place.x;
    const int y = blockIdx.y * block_height + place.y + frame.first_row;
    rays::Resources resources{frame, bindings};
    if (x < frame.width && y < frame.end_row) rays::PathCode<program>::run_path_pass(resources, x, y);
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
