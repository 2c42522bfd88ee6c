#pragma once
#include "app/viewer/session.h"

namespace raylume::viewer {

/// Writes the back end, the frame time, the transfer path and what detail is missing along the current ImGui window.
void draw_status_line(const Session& session);

}  // namespace raylume::viewer
