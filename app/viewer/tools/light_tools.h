#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// For MouseMode::light: shows the lights on a dial over the 3D view, where they are dragged.
std::unique_ptr<Tool> make_light_tool(Session& session);

/// For MouseMode::focus: a click brings what is under it into focus.
std::unique_ptr<Tool> make_focus_tool(Session& session);

}  // namespace raylume::viewer
