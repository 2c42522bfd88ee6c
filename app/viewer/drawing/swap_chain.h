#pragma once
#include <array>
#include <list>
#include <mutex>
#include <optional>

#include "app/viewer/drawing/frame.h"
#include "app/viewer/drawing/surface.h"

namespace raylume::viewer {

/// Passes frames from the drawing thread to the window, so that neither waits for the other.
/// Only take() belongs to the main thread.
class SwapChain {
public:
    /// A surface that the window neither shows nor is about to.
    Surface& acquire(int width, int height);
    void publish(Surface& surface, Frame frame);
    [[nodiscard]] bool has_unseen_frame();

    /// The newest frame, if it has not been taken yet. Its texture stays whole until another is taken.
    std::optional<Frame> take();

    /// Lets go of a renderer. The textures, and so the picture in the window, stay.
    void drop_canvases();
    /// Frees all surfaces but those that the window shows or is about to.
    void shrink();
    void clear();

private:
    std::mutex mutex_;
    std::list<Surface> surfaces_;  ///< The one that was drawn into longest ago comes first.
    Surface* shown_ = nullptr;
    Surface* newest_ = nullptr;
    std::optional<Frame> unseen_;
};

/// One chain for each view.
struct SwapChains : std::array<SwapChain, view_count> {};

}  // namespace raylume::viewer
