#pragma once
#include <span>

#include "app/viewer/drawing/drawing_thread.h"

namespace raylume::viewer {

/// A view beside the picture, and its size in pixels.
struct SideView {
    std::optional<SlicePlane> slice;  ///< Unset for the 3D view.
    int width = 0;
    int height = 0;

    bool operator==(const SideView&) const = default;
};

/// The part of a scene that its picture depends on, before anything is written over it. It is only for comparing.
Scene pictured_part(const Scene& scene, double aspect);

/// The window's side of the views: asks for one again only if its picture would differ, and keeps their frames.
class Views {
public:
    explicit Views(const Log& log) : log_(log) {}

    /// The sides show the same scene as the main view does.
    void request(DrawingThread& drawing, const FrameRequest& main, std::span<const SideView> sides);
    void withdraw(DrawingThread& drawing);

    /// Takes the newest frames. Returns whether the main view had one.
    bool receive(DrawingThread& drawing);

    [[nodiscard]] std::size_t main() const { return main_; }
    [[nodiscard]] const std::vector<SideView>& sides() const { return sides_; }
    [[nodiscard]] const std::optional<Frame>& frame(std::size_t view) const { return views_.at(view).frame; }

    /// The main view's frame shows what was last asked for.
    [[nodiscard]] bool is_answered() const;

private:
    struct View {
        std::shared_ptr<const FrameRequest> request;
        Scene pictured;
        std::optional<Frame> frame;
    };

    void ask(DrawingThread& drawing, FrameRequest request);
    void withdraw(DrawingThread& drawing, std::size_t view);
    void forget_if_outdated(View& view) const;

    const Log& log_;
    std::array<View, view_count> views_;
    std::size_t main_ = 0;
    std::uint64_t epoch_ = 0;
    std::vector<SideView> sides_;
};

}  // namespace raylume::viewer
