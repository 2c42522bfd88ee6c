#pragma once
#include <cstdint>

#include "scene/image.h"

namespace raylume {

/// How a finished frame reaches the window.
enum class FrameRoute : std::uint8_t {
    host_copy,     ///< Canvas::read(), then an upload.
    pixel_buffer,  ///< The kernel wrote WindowSurface::pixel_buffer.
    texture,       ///< The kernel wrote WindowSurface::texture.
};

/// OpenGL objects of the viewer that a device may draw into. Both hold RGBA8 pixels, top row first.
struct WindowSurface {
    int width = 0;
    int height = 0;
    unsigned pixel_buffer = 0;
    unsigned texture = 0;
};

/// The pixels that a device draws into. Destroy it before its renderer, and before the surface that it shares.
class Canvas {
public:
    Canvas(int width, int height) : width_(width), height_(height) {}
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    virtual ~Canvas() = default;

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] virtual FrameRoute route() const { return FrameRoute::host_copy; }

    /// Copies the last frame to the host.
    [[nodiscard]] virtual Image read() = 0;

private:
    int width_;
    int height_;
};

}  // namespace raylume
