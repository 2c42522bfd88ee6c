#pragma once
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Fills the current ImGui window with the views' newest frames, sets the sizes of the next, and lets the tools work.
void draw_picture(Session& session, const Tools& tools);

/// Floats the progress of slow work, and what a load had to say, over the current ImGui window.
void draw_picture_cards(Session& session);

}  // namespace raylume::viewer
