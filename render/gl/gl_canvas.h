#pragma once
#include <optional>

#include "render/canvas.h"
#include "render/gl/objects.h"

namespace raylume::gl {

/// An RGBA8 texture with its top row first. Made inside Context::run().
class GlCanvas final : public Canvas {
public:
    GlCanvas(Context& context, int width, int height);
    GlCanvas(Context& context, const WindowSurface& surface);

    [[nodiscard]] FrameRoute route() const override { return own_ ? FrameRoute::host_copy : FrameRoute::texture; }
    [[nodiscard]] Image read() override;

    [[nodiscard]] GLuint texture() const { return texture_; }

private:
    Context& context_;
    std::optional<Texture> own_;
    GLuint texture_;
};

}  // namespace raylume::gl
