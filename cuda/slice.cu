// The program that draws a slice.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_slice(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                  cudaStream_t stream) {
    const auto launch =
        target.fetches != nullptr ? launch_among<true, PROGRAM_SLICE> : launch_among<false, PROGRAM_SLICE>;
    return launch(frame, bindings, program, target, stream);
}

}  // namespace raylume::cuda
