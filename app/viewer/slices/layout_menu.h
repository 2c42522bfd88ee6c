#pragma once
#include "app/viewer/menus.h"

namespace raylume::viewer {

/// Chooses the views, and moves through slices.
Menu layout_menu(Session& session);

/// Adds a button for each view to the menu bar, if there is room after the menus.
void draw_layout_switch(Session& session);

}  // namespace raylume::viewer
