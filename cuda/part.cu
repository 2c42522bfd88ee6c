// The pass that draws one block's part of a picture. It always counts its fetches, so that it is compiled once.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_part(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream) {
    return launch_among<true, PROGRAM_PART>(frame, bindings, program, target, stream);
}

bool launch_bricked_part(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                         cudaStream_t stream) {
    return launch_of<true, true, PROGRAM_PART>(frame, bindings, program, target, stream);
}

}  // namespace raylume::cuda
