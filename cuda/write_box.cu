#include "cuda/write_box.h"

#include "cuda/check.h"

namespace raylume::cuda {
namespace {

constexpr int block_threads = 128;

template <typename Texel>
struct alignas(box_alignment) Run {
    static constexpr int length = box_alignment / sizeof(Texel);
    Texel texels[length];
};

template <typename Texel>
__global__ void write_box(const Run<Texel>* runs, int3 first, int3 size, cudaSurfaceObject_t out) {
    const int index = blockIdx.x * block_threads + threadIdx.x;
    const int start = index * Run<Texel>::length;
    const int count = size.x * size.y * size.z;
    if (start >= count) return;
    const Run<Texel> run = runs[index];
#pragma unroll
    for (int i = 0; i < Run<Texel>::length; ++i) {
        const int row = (start + i) / size.x;
        const int x = first.x + start + i - row * size.x;
        if (start + i < count) {
            surf3Dwrite(run.texels[i], out, x * static_cast<int>(sizeof(Texel)), first.y + row % size.y,
                        first.z + row / size.y);
        }
    }
}

template <typename Texel>
void launch(const std::byte* pinned, int3 first, int3 size, cudaSurfaceObject_t out, cudaStream_t stream) {
    constexpr int block_texels = block_threads * Run<Texel>::length;
    const int blocks = (size.x * size.y * size.z + block_texels - 1) / block_texels;
    write_box<<<blocks, block_threads, 0, stream>>>(reinterpret_cast<const Run<Texel>*>(pinned), first, size, out);
}

}  // namespace

void launch_write_box(const std::byte* pinned, std::size_t texel_bytes, int3 first, int3 size, cudaSurfaceObject_t out,
                      cudaStream_t stream) {
    const auto typed = texel_bytes == 1   ? launch<unsigned char>
                       : texel_bytes == 2 ? launch<unsigned short>
                                          : launch<unsigned>;
    typed(pinned, first, size, out, stream);
    check(cudaGetLastError(), "uploading bricks");
}

}  // namespace raylume::cuda
