#pragma once
#include <glad/gl.h>

#include <memory>
#include <optional>
#include <string>

#include "render/renderer.h"

namespace raylume::viewer {

/// A texture that the window can show, and the canvas whose frames go into it. Lives on the drawing thread.
class Surface {
public:
    Surface(int width, int height);
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface();

    [[nodiscard]] const WindowSurface& objects() const { return objects_; }

    /// Makes a canvas if there is none: a shared one, unless `why_not_shared` holds a reason or comes to hold one.
    Canvas& canvas(Renderer& renderer, std::optional<std::string>& why_not_shared);
    void drop_canvas() { canvas_.reset(); }

    /// Brings the canvas's frame into the texture, and returns when other contexts can see it.
    void finish();

    /// Call it in the window's context, after the last command that reads the texture.
    void mark_last_use();
    void wait_for_last_use();

private:
    WindowSurface objects_;
    std::unique_ptr<Canvas> canvas_;
    GLsync last_use_ = nullptr;
};

}  // namespace raylume::viewer
