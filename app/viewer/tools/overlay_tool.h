#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Draws the scene's annotations over each view, and lets captions be dragged.
std::unique_ptr<Tool> make_overlay_tool(Session& session);

}  // namespace raylume::viewer
