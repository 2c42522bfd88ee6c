#include "cuda/check.h"
#include "cuda/probe_kernels.h"

namespace raylume::cuda {
namespace {

constexpr unsigned line_threads = 256;
constexpr dim3 block(Probes::block_width, Probes::block_height);

unsigned blocks_for(std::size_t count, unsigned per_block) { return (count + per_block - 1) / per_block; }

dim3 grid_for(std::size_t width, std::size_t height) {
    return {blocks_for(width, block.x), blocks_for(height, block.y)};
}

__device__ unsigned column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned row() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void increment_kernel(std::uint32_t* words, WordRows rows, std::uint32_t amount) {
    if (column() < rows.width && row() < rows.height) words[rows.first + row() * rows.pitch + column()] += amount;
}

__global__ void copy_kernel(const std::uint32_t* from, std::uint32_t* to, std::size_t count) {
    if (column() < count) to[column()] = from[column()];
}

__global__ void matmul_kernel(cudaTextureObject_t left, cudaTextureObject_t right, unsigned side, float* product,
                              unsigned pitch) {
    if (column() >= side || row() >= side) return;
    float sum = 0;
    for (unsigned k = 0; k < side; ++k) {
        sum += tex2D<float>(left, k + 0.5f, row() + 0.5f) * tex2D<float>(right, column() + 0.5f, k + 0.5f);
    }
    product[row() * pitch + column()] = sum;
}

__global__ void filter_kernel(cudaTextureObject_t voxels, const float4* positions, float* values, std::size_t count) {
    if (column() >= count) return;
    const float4 position = positions[column()];
    values[column()] = tex3D<float>(voxels, position.x, position.y, position.z);
}

void load(const void* kernel) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "loading the test kernels");
}

}  // namespace

void load_probe_kernels() {
    load(reinterpret_cast<const void*>(increment_kernel));
    load(reinterpret_cast<const void*>(copy_kernel));
    load(reinterpret_cast<const void*>(matmul_kernel));
    load(reinterpret_cast<const void*>(filter_kernel));
}

void launch_increment(std::uint32_t* words, const WordRows& rows, std::uint32_t amount, cudaStream_t stream) {
    increment_kernel<<<grid_for(rows.width, rows.height), block, 0, stream>>>(words, rows, amount);
    check(cudaGetLastError(), "launching the increment");
}

void launch_copy_words(const std::uint32_t* from, std::uint32_t* to, std::size_t count, cudaStream_t stream) {
    copy_kernel<<<blocks_for(count, line_threads), line_threads, 0, stream>>>(from, to, count);
    check(cudaGetLastError(), "launching the copy");
}

void launch_matmul(cudaTextureObject_t left, cudaTextureObject_t right, int side, float* product, int pitch,
                   cudaStream_t stream) {
    matmul_kernel<<<grid_for(side, side), block, 0, stream>>>(left, right, side, product, pitch);
    check(cudaGetLastError(), "launching the matrix product");
}

void launch_filter(cudaTextureObject_t voxels, const float4* positions, float* values, std::size_t count,
                   cudaStream_t stream) {
    filter_kernel<<<blocks_for(count, line_threads), line_threads, 0, stream>>>(voxels, positions, values, count);
    check(cudaGetLastError(), "launching the filtering");
}

}  // namespace raylume::cuda
