#pragma once
#include "cuda/memory.h"
#include "render/device.h"

namespace raylume::cuda {

class CudaStore final : public DeviceStore {
public:
    CudaStore(std::size_t bytes, cudaStream_t stream) : stream_(stream) {
        memory_.reserve(bytes, "allocating a buffer");
    }

    void write(std::span<const std::byte> bytes, std::size_t offset) override {
        copy(memory_.get() + offset, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
    }
    void read(std::span<std::byte> bytes, std::size_t offset) const override {
        copy(bytes.data(), memory_.get() + offset, bytes.size(), cudaMemcpyDeviceToHost);
    }
    [[nodiscard]] std::size_t bytes() const override { return memory_.bytes(); }

    [[nodiscard]] float4* vectors() const { return reinterpret_cast<float4*>(memory_.get()); }

private:
    void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
        check(cudaMemcpyAsync(to, from, bytes, kind, stream_), "copying a buffer");
        check(cudaStreamSynchronize(stream_), "copying a buffer");
    }

    cudaStream_t stream_;
    Buffer<std::byte> memory_;
};

}  // namespace raylume::cuda
