#pragma once
#include "app/viewer/dialogs/file_dialog.h"
#include "app/viewer/looks.h"

namespace raylume::viewer {

/// The lists of built-in looks and colour maps, and the buttons that load and save preset files.
void draw_preset_row(const Layer& layer, Looks& looks, FileDialog& dialog);

}  // namespace raylume::viewer
