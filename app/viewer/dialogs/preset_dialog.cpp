#include "app/viewer/dialogs/preset_dialog.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/dialogs/dialog.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/scene_edits.h"

namespace raylume::viewer {

void PresetDialog::draw(Session& session, Looks& looks) {
    const PresetList& list = *session.offered_presets;
    if (chosen_ >= list.names.size()) chosen_ = 0;
    Answer answer = Answer::accept;
    if (list.names.size() > 1 || ImGui::IsPopupOpen("presets")) {
        if (!begin_dialog("presets", "Choose a preset", 26)) return;
        paragraph(fmt::format("{} holds {}.", short_name(list.file), list.names.size()));
        const bool double_clicked = draw_names(list.names);
        answer = dialog_buttons("Apply", true);
        if (double_clicked) answer = Answer::accept;
        if (answer != Answer::none) close_dialog();
        end_dialog();
    }
    if (answer == Answer::none) return;
    if (answer == Answer::accept) looks.apply(list, chosen_);
    session.offered_presets.reset();
    chosen_ = 0;
    redraw_until_settled();
}

bool PresetDialog::draw_names(const std::vector<std::string>& names) {
    const float all = static_cast<float>(names.size()) * ImGui::GetFrameHeight() + em(0.5F);
    begin_list("names", std::min(all, std::clamp(ImGui::GetIO().DisplaySize.y - em(11), em(3), em(19))));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    bool double_clicked = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(names.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const auto index = static_cast<std::size_t>(i);
            list_row(i, {.words = names[index], .selected = index == chosen_});
            if (!ImGui::IsItemClicked()) continue;
            chosen_ = index;
            double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    return double_clicked;
}

}  // namespace raylume::viewer
