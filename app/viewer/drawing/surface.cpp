#include "app/viewer/drawing/surface.h"

#include <fmt/format.h>

#include <utility>

#include "scene/error.h"

namespace raylume::viewer {
namespace {

/// `pixels` is an offset while a pixel buffer is bound.
void fill_texture(const WindowSurface& surface, const void* pixels) {
    glBindTexture(GL_TEXTURE_2D, surface.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, surface.width, surface.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindTexture(GL_TEXTURE_2D, 0);
}

}  // namespace

Surface::Surface(int width, int height) : objects_{width, height} {
    glGenTextures(1, &objects_.texture);
    glBindTexture(GL_TEXTURE_2D, objects_.texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindTexture(GL_TEXTURE_2D, 0);

    glGenBuffers(1, &objects_.pixel_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, objects_.pixel_buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, GLsizeiptr{4} * width * height, nullptr, GL_STREAM_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

Surface::~Surface() {
    canvas_.reset();
    glDeleteSync(last_use_);
    glDeleteBuffers(1, &objects_.pixel_buffer);
    glDeleteTextures(1, &objects_.texture);
}

Canvas& Surface::canvas(Renderer& renderer, std::optional<std::string>& why_not_shared) {
    if (!canvas_ && !why_not_shared) {
        try {
            canvas_ = renderer.share_canvas(objects_);
        } catch (const DeviceError& failure) {
            why_not_shared = failure.what();
        }
    }
    if (!canvas_) canvas_ = renderer.make_canvas(objects_.width, objects_.height);
    return *canvas_;
}

void Surface::finish() {
    switch (canvas_->route()) {
        case FrameRoute::host_copy:
            fill_texture(objects_, canvas_->read().rgba.data());
            break;
        case FrameRoute::pixel_buffer:
            glBindBuffer(GL_PIXEL_UNPACK_BUFFER, objects_.pixel_buffer);
            fill_texture(objects_, nullptr);
            glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
            break;
        case FrameRoute::texture:
            break;
    }
    glFinish();
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw DeviceError(fmt::format("bringing a frame of {}x{} into the window: OpenGL error {:#06x}", objects_.width,
                                      objects_.height, error));
    }
}

void Surface::mark_last_use() {
    glDeleteSync(std::exchange(last_use_, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
    glFlush();
}

void Surface::wait_for_last_use() {
    if (last_use_ == nullptr) return;
    constexpr GLuint64 one_second = 1'000'000'000;
    glClientWaitSync(last_use_, 0, one_second);
    glDeleteSync(std::exchange(last_use_, nullptr));
}

}  // namespace raylume::viewer
