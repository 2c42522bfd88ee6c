#include "render/gl/gl_canvas.h"

namespace raylume::gl {

GlCanvas::GlCanvas(Context& context, int width, int height)
    : Canvas(width, height),
      context_(context),
      own_(Texture(context, GL_TEXTURE_2D, {GL_RGBA8, 4}, {width, height, 1}, GL_NEAREST, "allocating the picture")),
      texture_(own_->name()) {}

GlCanvas::GlCanvas(Context& context, const WindowSurface& surface)
    : Canvas(surface.width, surface.height), context_(context), texture_(surface.texture) {}

Image GlCanvas::read() {
    Image image{width(), height(), std::vector<std::uint8_t>(std::size_t{4} * width() * height())};
    context_.run([&] {
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
        glBindTexture(GL_TEXTURE_2D, texture_);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
        check("reading the picture");
    });
    return image;
}

}  // namespace raylume::gl
