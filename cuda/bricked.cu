// The programs that read pages, but for the longest, and the pass that builds the bricks' guides.
#include "cuda/cast_kernel.cuh"

namespace raylume::cuda {

bool launch_brick_guide(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                        cudaStream_t stream) {
    return launch_among<false, PROGRAM_BRICK_GUIDE>(frame, bindings, program, target, stream);
}

void launch_bricked(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                    cudaStream_t stream) {
    const auto plain = launch_of<false, true, PROGRAM_DVR, PROGRAM_DVR_SHADED, PROGRAM_DVR_CACHED, PROGRAM_LIT,
                                 PROGRAM_EXTREME, PROGRAM_AVERAGE, PROGRAM_ISO, PROGRAM_GENERAL, PROGRAM_LIGHT_MEASURE>;
    for (const auto family : {plain, launch_bricked_full, launch_bricked_paths, launch_bricked_part}) {
        if (family(frame, bindings, program, target, stream)) return;
    }
    throw DeviceError("this program draws no bricks");
}

}  // namespace raylume::cuda
