#pragma once
#include "app/viewer/dialogs/file_dialog.h"
#include "app/viewer/panels/gallery.h"

namespace raylume::viewer {

/// The gallery of built-in looks, the list of colour maps, and the buttons that load and save preset files.
void draw_preset_row(const Layer& layer, Looks& looks, FileDialog& dialog, Gallery& gallery);

}  // namespace raylume::viewer
