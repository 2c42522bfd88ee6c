#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Moves the 3D view's camera with whatever the other tools leave of the mouse, so it comes last.
std::unique_ptr<Tool> make_camera_tool(Session& session);

}  // namespace raylume::viewer
