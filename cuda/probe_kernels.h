#pragma once
// The calls that queue the self-test's kernels.
#include <cuda_runtime_api.h>

#include "render/probes.h"

namespace raylume::cuda {

/// Loads them now, so that no launch's time includes it.
void load_probe_kernels();

void launch_increment(std::uint32_t* words, const WordRows& rows, std::uint32_t amount, cudaStream_t stream);
void launch_copy_words(const std::uint32_t* from, std::uint32_t* to, std::size_t count, cudaStream_t stream);

/// `pitch` counts floats.
void launch_matmul(cudaTextureObject_t left, cudaTextureObject_t right, int side, float* product, int pitch,
                   cudaStream_t stream);
void launch_filter(cudaTextureObject_t voxels, const float4* positions, float* values, std::size_t count,
                   cudaStream_t stream);

}  // namespace raylume::cuda
