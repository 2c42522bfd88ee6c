// The passes that fill the light volume, and the programs that draw one layer with it.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_lit(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                cudaStream_t stream) {
    const auto launch =
        target.fetches != nullptr
            ? launch_among<true, PROGRAM_LIT, PROGRAM_LIT_CACHED>
            : launch_among<false, PROGRAM_LIT, PROGRAM_LIT_CACHED, PROGRAM_LIGHT_MEASURE, PROGRAM_LIGHT_SHRINK,
                           PROGRAM_LIGHT_SWEEP, PROGRAM_LIGHT_CAST, PROGRAM_LIGHT_PACK>;
    return launch(frame, bindings, program, target, stream);
}

}  // namespace raylume::cuda
