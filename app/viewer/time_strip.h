#pragma once
#include <memory>

#include "app/viewer/menus.h"
#include "app/viewer/strip.h"

namespace raylume::viewer {

/// The slider and the buttons of Session::playback, for a scene that has time steps.
std::unique_ptr<Strip> make_time_strip(Session& session);

Menu time_menu(Session& session);

/// Call it in each frame of the window, whether the strip is seen or not.
void advance_playback(Session& session);

}  // namespace raylume::viewer
