#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Handles on the crop box's faces, in the 3D view and in slices.
std::unique_ptr<Tool> make_crop_tool(Session& session);

/// Handles that move and turn the clip planes in the 3D view.
std::unique_ptr<Tool> make_plane_tool(Session& session);

std::unique_ptr<Tool> make_lasso_tool(Session& session);

inline bool shows_cut_handles(const Session& session) {
    return session.cut_handles && session.mouse_mode == MouseMode::navigate;
}

}  // namespace raylume::viewer
