// The passes that fit the spheres' tree, and that find and light each pixel's sphere.
#include "cuda/cast_kernel.cuh"

#include "cuda/sphere_kernels.h"

namespace raylume::cuda {

void write_constant_spheres_for_passes(const float4* shapes, int count, cudaStream_t stream) {
    check(cudaMemcpyToSymbolAsync(rays::constant_spheres, shapes, count * sizeof(float4), 0, cudaMemcpyDeviceToDevice,
                                  stream),
          "copying spheres to constant memory");
}

bool launch_sphere_pass(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                        cudaStream_t stream) {
    return launch_among<false, PROGRAM_FIT_TREE, PROGRAM_FIND_SPHERES, PROGRAM_LIGHT_SPHERES, PROGRAM_SHADE_SPHERES>(
        frame, bindings, program, target, stream);
}

}  // namespace raylume::cuda
