#pragma once
#include <functional>
#include <vector>

#include "cuda/memory.h"
#include "render/canvas.h"

namespace raylume::cuda {

/// Pixels that a kernel can write, whoever owns them.
class CudaCanvas : public Canvas {
public:
    CudaCanvas(int width, int height, cudaStream_t stream) : Canvas(width, height), stream_(stream) {}

    /// Calls `work` with the pixels' address on the device, which is good only during the call.
    virtual void with_pixels(const std::function<void(uchar4*)>& work) = 0;

    [[nodiscard]] Image read() final;
    [[nodiscard]] std::size_t pixel_count() const {
        return static_cast<std::size_t>(width()) * static_cast<std::size_t>(height());
    }

protected:
    [[nodiscard]] cudaStream_t stream() const { return stream_; }

private:
    cudaStream_t stream_;
};

std::unique_ptr<CudaCanvas> make_device_canvas(int width, int height, cudaStream_t stream);

/// Registers the surface's pixel buffer with CUDA, so that no frame passes through the host.
std::unique_ptr<CudaCanvas> share_pixel_buffer(const WindowSurface& surface, cudaStream_t stream);

/// The CUDA devices behind the current OpenGL context: none if it is another maker's GPU or a software driver.
std::vector<int> devices_driving_the_window();

}  // namespace raylume::cuda
