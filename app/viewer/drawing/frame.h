#pragma once
#include <memory>
#include <string_view>

#include "app/viewer/drawing/pass_planner.h"
#include "render/canvas.h"
#include "render/draw_options.h"
#include "scene/scene.h"

namespace raylume::viewer {

/// Each view is drawn apart from the others: the 3D view, and then one for each plane.
inline constexpr std::size_t view_count = 1 + slice_plane_names.size();

inline std::size_t view_index(std::optional<SlicePlane> slice) {
    return slice ? 1 + static_cast<std::size_t>(*slice) : 0;
}

/// What the window wants to see in one view.
struct FrameRequest {
    Scene scene;
    DrawOptions options;
    PictureGoal goal;
    std::uint64_t epoch = 0;  ///< Rises when the scene is replaced, which makes work on the old one worthless.

    [[nodiscard]] std::size_t view() const { return view_index(scene.slices.shown); }
    [[nodiscard]] bool traces_paths() const { return scene.mode == Mode::path && view() == 0 && !options.heat_map; }

    /// For frames that come at once, whatever state the bricks are in.
    [[nodiscard]] DrawOptions hasty_options() const {
        DrawOptions hasty = options;
        hasty.patience_ms = 0;
        hasty.tolerate_damage = true;
        return hasty;
    }
};

/// A finished picture.
struct Frame {
    std::shared_ptr<const FrameRequest> request;
    Pass pass;
    unsigned texture = 0;
    FrameRoute route = FrameRoute::host_copy;
    FrameReport report;
    double milliseconds = 0;  ///< From the start of the pass until the window can show it.
    bool refines = false;     ///< It is not the first frame of its request.
};

inline std::string_view name_of(FrameRoute route) {
    constexpr std::array<std::string_view, 3> names{"host copy", "shared pixel buffer", "shared texture"};
    return names.at(static_cast<std::size_t>(route));
}

inline std::string_view name_of(SphereMemory memory) {
    return sphere_memory_names.at(static_cast<std::size_t>(memory));
}

}  // namespace raylume::viewer
