// The longest programs that read pages. They always count their fetches, so that each is compiled once.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_bricked_full(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                         cudaStream_t stream) {
    return launch_of<true, true, PROGRAM_FULL, PROGRAM_SLICE, PROGRAM_DEVELOP>(frame, bindings, program, target,
                                                                               stream);
}

}  // namespace raylume::cuda
