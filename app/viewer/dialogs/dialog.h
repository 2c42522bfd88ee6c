#pragma once
#include <cstdint>

namespace raylume::viewer {

/// Shows a modal dialog `width` ems wide in the middle of the window, for as long as it is called in each frame.
/// If it returns true, end_dialog() follows. `title` is text of our own.
bool begin_dialog(const char* id, const char* title, float width);
void end_dialog();

enum class Answer : std::uint8_t { none, accept, cancel };

/// The buttons at the foot of a dialog, which Enter and Escape also press. `cancel` may be null.
Answer dialog_buttons(const char* accept, bool can_accept, const char* cancel = "Cancel");

/// ImGui keeps a dialog open, and so blocks all input, until it is told. Call it before end_dialog().
void close_dialog();

}  // namespace raylume::viewer
