#pragma once
#include <cuda_runtime_api.h>

#include <cstddef>

namespace raylume::cuda {

/// The texels start at a multiple of this, and may be read up to the next.
inline constexpr std::size_t box_alignment = 16;

/// Queues a kernel that reads tightly packed texels of 1, 2 or 4 bytes from pinned host memory into a box of a texture.
/// A brick's rows are too short for the copy engine to be fast.
void launch_write_box(const std::byte* pinned, std::size_t texel_bytes, int3 first, int3 size, cudaSurfaceObject_t out,
                      cudaStream_t stream);

}  // namespace raylume::cuda
