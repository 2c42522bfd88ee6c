#pragma once
#include "cuda/kernels.h"

namespace raylume::cuda {

void write_constant_spheres_for_passes(const float4* shapes, int count, cudaStream_t stream);

/// Launches the program if it is one of the spheres' passes, and says whether it was.
bool launch_sphere_pass(const rays::Frame& frame, const Bindings& bindings, int program, const Target& target,
                        cudaStream_t stream);

/// Device::order_spheres. Returns when it is done.
void sort_into_tree(const float4* shapes, int count, float4* tree_store, cudaStream_t stream);

}  // namespace raylume::cuda
