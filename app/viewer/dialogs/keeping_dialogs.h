#pragma once
#include "app/viewer/dialogs/file_dialog.h"
#include "app/viewer/session.h"

namespace raylume::viewer {

/// Asks whether to save, and then does or forgets Session::leaving.
void draw_unsaved_dialog(Session& session, FileDialog& file_dialog);

/// Asks where the files of Session::moved_question are, and opens the scene again with the answer.
void draw_moved_dialog(Session& session, FileDialog& file_dialog);

}  // namespace raylume::viewer
