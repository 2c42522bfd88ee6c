#include "app/viewer/dialogs/dialog.h"

#include <algorithm>

#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {

bool begin_dialog(const char* id, const char* title, float width) {
    if (!ImGui::IsPopupOpen(id)) {
        ImGui::OpenPopup(id);
        redraw_until_settled();
    }
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float fitted = std::min(em(width), screen.x);
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({fitted, 0}, {fitted, screen.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.1F), em(1)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.5F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    const bool open = ImGui::BeginPopupModal(
        id, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar(3);
    if (open) {
        heading(title);
        ImGui::Spacing();
    }
    return open;
}

void end_dialog() { ImGui::EndPopup(); }

Answer dialog_buttons(const char* accept, bool can_accept, const char* cancel) {
    // The key that opened the dialog must not also answer it, nor one that is meant for a list that is dropped down.
    const bool has_keys = !ImGui::IsWindowAppearing() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId);
    const float width = std::max(em(5.5F), text_width(accept) + em(1.5F));
    const float total = cancel != nullptr ? 2 * width + ImGui::GetStyle().ItemSpacing.x : width;
    ImGui::Dummy({0, em(0.25F)});
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, shared_width(1) - total));

    bool cancelled = has_keys && key_pressed(GLFW_KEY_ESCAPE);
    if (cancel != nullptr) {
        cancelled |= button(cancel, {}, width);
        ImGui::SameLine();
    }
    ImGui::BeginDisabled(!can_accept);
    const bool accepted = primary_button(accept, width) || (can_accept && has_keys && key_pressed(GLFW_KEY_ENTER));
    ImGui::EndDisabled();
    return cancelled ? Answer::cancel : accepted ? Answer::accept : Answer::none;
}

void close_dialog() {
    ImGui::CloseCurrentPopup();
    redraw_until_settled();
}

}  // namespace raylume::viewer
