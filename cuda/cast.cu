// The programs that cast one ray a pixel.
#include "cuda/cast_kernel.cuh"

#include "cuda/sphere_kernels.h"

namespace raylume::cuda {
namespace {

template <bool counting>
constexpr auto launch_caster =
    launch_among<counting, PROGRAM_SPHERES, PROGRAM_DVR, PROGRAM_DVR_SHADED, PROGRAM_DVR_CACHED, PROGRAM_EXTREME,
                 PROGRAM_AVERAGE, PROGRAM_ISO, PROGRAM_GENERAL>;

}  // namespace

void check_kernels_run_here() {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, cast_kernel<PROGRAM_SPHERES, false>), "loading the kernels");
}

void write_constant_spheres(const float4* shapes, int count, cudaStream_t stream) {
    check(cudaMemcpyToSymbolAsync(rays::constant_spheres, shapes, count * sizeof(float4), 0, cudaMemcpyDeviceToDevice,
                                  stream),
          "copying spheres to constant memory");
}

void launch_cast(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                 cudaStream_t stream) {
    if (launch_sphere_pass(frame, bindings, program, target, stream)) return;
    const auto caster = target.fetches != nullptr ? launch_caster<true> : launch_caster<false>;
    for (const auto family : {caster, launch_lit, launch_denoise, launch_full, launch_slice, launch_path_pass,
                              launch_brick_guide, launch_part, launch_among<false, PROGRAM_DEVELOP>}) {
        if (family(frame, bindings, program, target, stream)) return;
    }
    throw DeviceError("no kernel was built for this program");
}

}  // namespace raylume::cuda
