#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Draws the crosshair and each slice's caption, and moves them, the framing and the window with the mouse.
std::unique_ptr<Tool> make_slice_tool(Session& session);

/// Measures between two picked points, and lets the ends of rulers be dragged.
std::unique_ptr<Tool> make_ruler_tool(Session& session);

/// Tells the status line what lies under the pointer. It never keeps the mouse, so it comes first.
std::unique_ptr<Tool> make_readout_tool(Session& session);

}  // namespace raylume::viewer
