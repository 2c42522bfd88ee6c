#pragma once
// Owners of CUDA's handles.
#include <memory>
#include <span>

#include "cuda/check.h"
#include "scene/volume.h"

namespace raylume::cuda {

template <auto release>
struct Release {
    void operator()(auto* handle) const noexcept { release(handle); }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Release<cudaEventDestroy>>;
using PinnedBytes = std::unique_ptr<std::byte, Release<cudaFreeHost>>;

Stream make_stream();
Event make_event();
PinnedBytes allocate_pinned(std::size_t bytes);

/// Pinned host memory that only ever grows. Pinning takes longer than sending a small volume does.
class Staging {
public:
    /// Growing loses the contents.
    std::byte* reserve(std::size_t bytes) {
        if (bytes > capacity_) {
            *this = {};
            memory_ = allocate_pinned(bytes);
            capacity_ = bytes;
        }
        return memory_.get();
    }

private:
    PinnedBytes memory_;
    std::size_t capacity_ = 0;
};

/// Linear device memory that only ever grows.
template <typename T>
class Buffer {
public:
    /// Makes room for `count` elements. Growing loses the contents.
    void reserve(std::size_t count, const char* action) {
        if (count <= capacity_) return;
        *this = {};
        void* memory = nullptr;
        check(cudaMalloc(&memory, count * sizeof(T)), action);
        memory_.reset(static_cast<T*>(memory));
        capacity_ = count;
    }

    /// `values` is pageable memory, so it has been read when this returns.
    void assign(std::span<const T> values, cudaStream_t stream, const char* action) {
        reserve(values.size(), action);
        if (values.empty()) return;
        check(cudaMemcpyAsync(get(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream), action);
    }

    [[nodiscard]] T* get() const { return memory_.get(); }
    [[nodiscard]] std::size_t bytes() const { return capacity_ * sizeof(T); }

private:
    std::unique_ptr<T, Release<cudaFree>> memory_;
    std::size_t capacity_ = 0;
};

/// An array with a clamping sampler on unnormalised coordinates. Linear filtering reads integers as normalised floats.
class Texture {
public:
    /// A depth of 0 makes it two-dimensional. `flags` are those of cudaMalloc3DArray.
    Texture(cudaChannelFormatDesc format, const Extent& size, cudaTextureFilterMode filter, const char* action,
            unsigned flags = cudaArrayDefault);
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;
    ~Texture();

    /// Queues a copy of tightly packed texels, from the host or the device, into the box at `first`.
    void write(const void* texels, const Extent& first, const Extent& size, cudaStream_t stream) const;

    [[nodiscard]] cudaTextureObject_t sampler() const { return sampler_; }
    [[nodiscard]] cudaArray_t array() const { return array_.get(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::unique_ptr<cudaArray, Release<cudaFreeArray>> array_;
    cudaTextureObject_t sampler_ = 0;
    std::size_t texel_bytes_;
    std::size_t bytes_;
};

/// Lets kernels write to a texture that was made with cudaArraySurfaceLoadStore.
class Surface {
public:
    explicit Surface(const Texture& texture);
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface() { cudaDestroySurfaceObject(surface_); }

    [[nodiscard]] cudaSurfaceObject_t get() const { return surface_; }

private:
    cudaSurfaceObject_t surface_ = 0;
};

}  // namespace raylume::cuda
