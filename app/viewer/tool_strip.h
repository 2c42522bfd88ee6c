#pragma once
#include "app/viewer/menus.h"

namespace raylume::viewer {

/// The buttons over the picture that say what the left mouse button does, and a hint for the tool that is armed.
/// Call it with the picture's window current.
void draw_tool_strip(Session& session);

/// The same tools, with their keys.
Menu tools_menu(Session& session);

/// The six sides, and how the camera turns.
Menu viewpoint_menu(Session& session);

}  // namespace raylume::viewer
