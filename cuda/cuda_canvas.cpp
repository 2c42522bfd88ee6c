#include "cuda/cuda_canvas.h"

// GLAD stands in for the system's OpenGL header, which CUDA's would include.
// clang-format off
#include <glad/gl.h>
#include <cuda_gl_interop.h>
// clang-format on

namespace raylume::cuda {
namespace {

class DeviceCanvas final : public CudaCanvas {
public:
    DeviceCanvas(int width, int height, cudaStream_t stream) : CudaCanvas(width, height, stream) {
        pixels_.reserve(pixel_count(), "allocating the picture");
    }

    void with_pixels(const std::function<void(uchar4*)>& work) override { work(pixels_.get()); }

private:
    Buffer<uchar4> pixels_;
};

class PixelBufferCanvas final : public CudaCanvas {
public:
    PixelBufferCanvas(const WindowSurface& surface, cudaStream_t stream)
        : CudaCanvas(surface.width, surface.height, stream) {
        // Not write-discard: a frame may be drawn in several bands, and read back.
        cudaGraphicsResource_t resource = nullptr;
        check(cudaGraphicsGLRegisterBuffer(&resource, surface.pixel_buffer, cudaGraphicsRegisterFlagsNone),
              "sharing the pixel buffer with OpenGL");
        resource_.reset(resource);
        with_pixels([](uchar4*) {});  // Some drivers register a buffer that they then cannot map.
    }

    [[nodiscard]] FrameRoute route() const override { return FrameRoute::pixel_buffer; }

    void with_pixels(const std::function<void(uchar4*)>& work) override {
        cudaGraphicsResource_t resource = resource_.get();
        check(cudaGraphicsMapResources(1, &resource, stream()), "mapping the pixel buffer");
        try {
            void* pixels = nullptr;
            std::size_t bytes = 0;
            check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource), "mapping the pixel buffer");
            if (bytes < pixel_count() * sizeof(uchar4))
                throw DeviceError("the pixel buffer is smaller than the picture");
            work(static_cast<uchar4*>(pixels));
        } catch (...) {
            cudaGraphicsUnmapResources(1, &resource, stream());
            throw;
        }
        check(cudaGraphicsUnmapResources(1, &resource, stream()), "handing the pixel buffer back to OpenGL");
    }

private:
    std::unique_ptr<cudaGraphicsResource, Release<cudaGraphicsUnregisterResource>> resource_;
};

}  // namespace

Image CudaCanvas::read() {
    Image image{width(), height(), std::vector<std::uint8_t>(pixel_count() * sizeof(uchar4))};
    with_pixels([&](const uchar4* pixels) {
        check(cudaMemcpyAsync(image.rgba.data(), pixels, image.rgba.size(), cudaMemcpyDeviceToHost, stream_),
              "reading the picture");
        check(cudaStreamSynchronize(stream_), "reading the picture");
    });
    return image;
}

std::unique_ptr<CudaCanvas> make_device_canvas(int width, int height, cudaStream_t stream) {
    return std::make_unique<DeviceCanvas>(width, height, stream);
}

std::unique_ptr<CudaCanvas> share_pixel_buffer(const WindowSurface& surface, cudaStream_t stream) {
    return std::make_unique<PixelBufferCanvas>(surface, stream);
}

std::vector<int> devices_driving_the_window() {
    std::vector<int> devices(16);
    unsigned count = 0;
    if (cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) != cudaSuccess) {
        cudaGetLastError();
        count = 0;
    }
    devices.resize(std::min<std::size_t>(count, devices.size()));
    return devices;
}

}  // namespace raylume::cuda
