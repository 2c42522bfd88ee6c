#pragma once
#include "app/viewer/menus.h"

namespace raylume::viewer {

/// Into path mode, with tricubic filtering and, unless the scene has lights of its own, a studio; or back from it.
void switch_cinematic(Document& document);

/// Switches the shadows outside path mode, and leaves the light where it then is.
void switch_shadows(Scene& scene);

/// Puts those switches at the top of a menu.
Menu with_light_actions(Menu menu, Session& session);

}  // namespace raylume::viewer
