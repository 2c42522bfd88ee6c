// The general program with tricubic filtering, shells and the light volume.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_full(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream) {
    const auto launch =
        target.fetches != nullptr ? launch_among<true, PROGRAM_FULL> : launch_among<false, PROGRAM_FULL>;
    return launch(frame, bindings, program, target, stream);
}

}  // namespace raylume::cuda
