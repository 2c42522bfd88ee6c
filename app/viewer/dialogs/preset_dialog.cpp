#include "app/viewer/dialogs/preset_dialog.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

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
        if (!begin_dialog("presets", "Choose a preset", 5 * Gallery::tile_width + 3.5F)) return;
        if (!gallery_) gallery_.emplace(session);
        if (std::exchange(shown_file_, list.file) != list.file) gallery_->open();
        paragraph(fmt::format("{} holds {}.", short_name(list.file), list.names.size()));
        const bool double_clicked = draw_tiles(list);
        answer = dialog_buttons("Apply", true);
        if (double_clicked) answer = Answer::accept;
        if (answer != Answer::none) close_dialog();
        end_dialog();
    }
    if (answer == Answer::none) return;
    if (answer == Answer::accept) looks.apply(list, chosen_);
    session.offered_presets.reset();
    chosen_ = 0;
    shown_file_.clear();
    redraw_until_settled();
}

bool PresetDialog::draw_tiles(const PresetList& list) {
    const std::size_t count = list.names.size();
    const auto columns =
        static_cast<std::size_t>(std::max(1.0F, (shared_width(1) - em(1.2F)) / em(Gallery::tile_width)));
    const std::size_t rows = (count + columns - 1) / columns;
    const float row_height = std::round(em(Gallery::tile_height));
    const float room = std::clamp(ImGui::GetIO().DisplaySize.y - em(11), em(3), 3.4F * row_height);
    begin_list("tiles", std::min(static_cast<float>(rows) * row_height + em(0.5F), room));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    bool double_clicked = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows), row_height);
    while (clipper.Step()) {
        const std::size_t end = std::min(static_cast<std::size_t>(clipper.DisplayEnd) * columns, count);
        for (std::size_t index = static_cast<std::size_t>(clipper.DisplayStart) * columns; index < end; ++index) {
            if (index % columns != 0) ImGui::SameLine();
            gallery_->tile(index, list.names[index], list.names[index], index == chosen_, Looks::look_of(list, index));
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
