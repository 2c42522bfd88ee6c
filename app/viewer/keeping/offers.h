#pragma once
#include <memory>

#include "app/viewer/dialogs/file_dialog.h"
#include "app/viewer/session.h"
#include "app/viewer/strip.h"

// Ways back to earlier work.
namespace raylume::viewer {

/// Shows Session::recovery_offer.
std::unique_ptr<Strip> make_recovery_strip(Session& session);

/// Floats a card with the recent files over the current ImGui window, while nothing of the user's is open.
void draw_first_screen(Session& session, FileDialog& dialog);

}  // namespace raylume::viewer
