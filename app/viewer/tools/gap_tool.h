#pragma once
#include <span>
#include <vector>

#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// A layer's gaps in the indices of its voxels, with neighbours joined: one chunk may be many bricks.
std::vector<Box> gap_boxes(std::span<const Gap> gaps, std::size_t layer);

/// Outlines the voxels that could not be read. It never keeps the mouse.
std::unique_ptr<Tool> make_gap_tool(Session& session);

}  // namespace raylume::viewer
