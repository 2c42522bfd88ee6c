#include "cuda/cuda_probes.h"

#include "cuda/cuda_volume.h"
#include "cuda/probe_kernels.h"

namespace raylume::cuda {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

/// Takes the status of a call that queued work on `stream`, and waits for that work.
void finish(cudaError_t queued, cudaStream_t stream, const char* action) {
    check(queued, action);
    check(cudaStreamSynchronize(stream), action);
}

class DeviceWords final : public ProbeBuffer {
public:
    DeviceWords(std::size_t count, cudaStream_t stream) : count_(count), stream_(stream) {
        words_.reserve(count, "allocating a test buffer");
    }

    [[nodiscard]] static std::uint32_t* of(const ProbeBuffer& buffer) {
        return static_cast<const DeviceWords&>(buffer).words_.get();
    }

    void write(std::span<const std::uint32_t> words) override {
        finish(cudaMemcpyAsync(words_.get(), words.data(), words.size_bytes(), cudaMemcpyHostToDevice, stream_),
               stream_, "writing a buffer");
    }

    void read(std::span<std::uint32_t> words) override {
        finish(cudaMemcpyAsync(words.data(), words_.get(), words.size_bytes(), cudaMemcpyDeviceToHost, stream_),
               stream_, "reading a buffer");
    }

    /// CUDA maps the other way: host memory into the device, where a kernel writes and reads it.
    void map(const std::function<void(std::span<std::uint32_t>)>& use) override {
        void* on_host = nullptr;
        check(cudaHostAlloc(&on_host, count_ * word_bytes, cudaHostAllocMapped), "mapping host memory");
        const PinnedBytes owner(static_cast<std::byte*>(on_host));
        void* on_device = nullptr;
        check(cudaHostGetDevicePointer(&on_device, on_host, 0), "mapping host memory");
        launch_copy_words(words_.get(), static_cast<std::uint32_t*>(on_device), count_, stream_);
        check(cudaStreamSynchronize(stream_), "writing mapped memory");
        use({static_cast<std::uint32_t*>(on_host), count_});
        launch_copy_words(static_cast<std::uint32_t*>(on_device), words_.get(), count_, stream_);
        check(cudaStreamSynchronize(stream_), "reading mapped memory");
    }

    void fill(std::size_t first, std::size_t count, std::uint8_t byte) override {
        finish(cudaMemsetAsync(words_.get() + first, byte, count * word_bytes, stream_), stream_, "filling a buffer");
    }

    void copy(const ProbeBuffer& source, std::size_t from, std::size_t to, std::size_t count) override {
        finish(cudaMemcpyAsync(words_.get() + to, of(source) + from, count * word_bytes, cudaMemcpyDeviceToDevice,
                               stream_),
               stream_, "copying a buffer");
    }

    void copy_rows(const ProbeBuffer& source, const WordRows& from, const WordRows& to) override {
        finish(cudaMemcpy2DAsync(words_.get() + to.first, to.pitch * word_bytes, of(source) + from.first,
                                 from.pitch * word_bytes, to.width * word_bytes, to.height, cudaMemcpyDeviceToDevice,
                                 stream_),
               stream_, "copying a rectangle");
    }

private:
    Buffer<std::uint32_t> words_;
    std::size_t count_;
    cudaStream_t stream_;
};

class CudaProbes final : public Probes {
public:
    explicit CudaProbes(cudaStream_t stream) : stream_(stream) { load_probe_kernels(); }

    std::unique_ptr<ProbeBuffer> make_buffer(std::size_t words) override {
        return std::make_unique<DeviceWords>(words, stream_);
    }

    double increment(ProbeBuffer& buffer, const WordRows& rows, std::uint32_t amount) override {
        return timed([&] { launch_increment(DeviceWords::of(buffer), rows, amount, stream_); });
    }

    double matmul(int side, std::span<const float> left, std::span<const float> right,
                  std::span<float> product) override {
        const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
        const Texture left_texture(format, {side, side, 0}, cudaFilterModePoint, "allocating a matrix");
        const Texture right_texture(format, {side, side, 0}, cudaFilterModePoint, "allocating a matrix");
        left_texture.write(left.data(), {}, {side, side, 1}, stream_);
        right_texture.write(right.data(), {}, {side, side, 1}, stream_);

        // One more column than is used, since a row of this length would need no padding.
        const std::size_t row_bytes = static_cast<std::size_t>(side) * sizeof(float);
        void* memory = nullptr;
        std::size_t pitch = 0;
        check(cudaMallocPitch(&memory, &pitch, row_bytes + sizeof(float), side), "allocating the product");
        const std::unique_ptr<float, Release<cudaFree>> rows(static_cast<float*>(memory));
        const double milliseconds = timed([&] {
            launch_matmul(left_texture.sampler(), right_texture.sampler(), side, rows.get(),
                          static_cast<int>(pitch / sizeof(float)), stream_);
        });
        finish(cudaMemcpy2DAsync(product.data(), row_bytes, memory, pitch, row_bytes, side, cudaMemcpyDeviceToHost,
                                 stream_),
               stream_, "reading the product");
        return milliseconds;
    }

    double filter(const DeviceVolume& volume, const rays::Frame& /*frame*/, std::span<const glm::vec4> positions,
                  std::span<float> values) override {
        Bindings bindings;
        static_cast<const CudaVolume&>(volume).bind(0, bindings);
        Buffer<glm::vec4> places;
        places.assign(positions, stream_, "uploading the positions");
        Buffer<float> samples;
        samples.reserve(values.size(), "allocating the samples");
        const double milliseconds = timed([&] {
            launch_filter(bindings.layers[0].voxels, reinterpret_cast<const float4*>(places.get()), samples.get(),
                          values.size(), stream_);
        });
        finish(cudaMemcpyAsync(values.data(), samples.get(), values.size_bytes(), cudaMemcpyDeviceToHost, stream_),
               stream_, "reading the samples");
        return milliseconds;
    }

private:
    double timed(const std::function<void()>& launch) {
        check(cudaEventRecord(started_.get(), stream_), "timing a test kernel");
        launch();
        finish(cudaEventRecord(finished_.get(), stream_), stream_, "running a test kernel");
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, started_.get(), finished_.get()), "timing a test kernel");
        return milliseconds;
    }

    cudaStream_t stream_;
    Event started_ = make_event();
    Event finished_ = make_event();
};

}  // namespace

std::unique_ptr<Probes> make_probes(cudaStream_t stream) { return std::make_unique<CudaProbes>(stream); }

}  // namespace raylume::cuda
