#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Moves the 3D view's camera with whatever the other tools leave of the mouse, so it comes last.
std::unique_ptr<Tool> make_camera_tool(Session& session);

/// The cube in the corner of the 3D view, which shows how the scene is turned and turns it.
std::unique_ptr<Tool> make_orientation_cube(Session& session);

/// Turns the camera as the session's setting says, by this frame's motion of the mouse.
void turn_with_mouse(Session& session, const Viewport& view);

}  // namespace raylume::viewer
