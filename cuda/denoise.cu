// The denoiser's passes.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_denoise(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                    cudaStream_t stream) {
    return launch_among<false, PROGRAM_DENOISE_GATHER, PROGRAM_DENOISE_MEASURE, PROGRAM_DENOISE_FILTER>(
        frame, bindings, program, target, stream);
}

}  // namespace raylume::cuda
