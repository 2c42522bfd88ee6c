#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Outlines the voxels that could not be read. It never keeps the mouse.
std::unique_ptr<Tool> make_gap_tool(Session& session);

}  // namespace raylume::viewer
