// The programs of path mode that read pages.
#include "cuda/path_kernel.cuh"

namespace raylume::cuda {

bool launch_bricked_paths(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                          cudaStream_t stream) {
    if (program != PROGRAM_PATH && program != PROGRAM_PATH_GENERAL) return false;
    const auto launch =
        program == PROGRAM_PATH ? launch_paths<PROGRAM_PATH, true> : launch_paths<PROGRAM_PATH_GENERAL, true>;
    launch(frame, bindings, target, stream);
    check(cudaGetLastError(), "launching the path tracer");
    return true;
}

}  // namespace raylume::cuda
