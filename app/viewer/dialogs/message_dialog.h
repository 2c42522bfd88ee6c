#pragma once
#include "app/viewer/session.h"

namespace raylume::viewer {

/// Shows the first of Session::messages, and removes it once the user has seen it.
void draw_message_dialog(Session& session);

}  // namespace raylume::viewer
