#include "app/viewer/panels/preset_row.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "io/builtins.h"
#include "io/presets/presets.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

// In ems.
constexpr float row_width = 15;
constexpr float swatch_width = 7;

/// At the right of the last item.
void paint_swatch(const Preset& preset) {
    const ImVec2 end{ImGui::GetItemRectMax().x - em(0.25F), ImGui::GetItemRectMax().y - em(0.2F)};
    const ImVec2 corner{end.x - em(swatch_width), ImGui::GetItemRectMin().y + em(0.2F)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const TransferFunction transfer{preset.transfer.points};
    const int columns = static_cast<int>(em(swatch_width));
    for (int column = 0; column < columns; ++column) {
        const glm::dvec4 look = transfer.at(
            std::lerp(transfer.points.front().value, transfer.points.back().value, (column + 0.5) / columns));
        const float x = corner.x + static_cast<float>(column);
        list.AddRectFilled({x, corner.y}, {x + 1, end.y}, packed(look));
    }
}

bool begin_drop_down(const char* name, float width, std::string_view tip) {
    ImGui::SetNextItemWidth(width);
    if (ImGui::BeginCombo((std::string("##") + name).c_str(), name, ImGuiComboFlags_HeightLargest)) {
        if (ImGui::IsWindowAppearing()) redraw_until_settled();
        return true;
    }
    name_control(name);
    tooltip(tip);
    return false;
}

void draw_colour_maps(std::span<const Preset> presets, Looks& looks) {
    for (int id = 1; const Preset& preset : presets) {
        if (list_row(id++, {.words = preset.name, .width = em(row_width)})) {
            looks.apply(preset);
            ImGui::CloseCurrentPopup();
        }
        tooltip(preset.description);
        paint_swatch(preset);
    }
}

void draw_gallery(std::span<const Preset> presets, Looks& looks, Gallery& gallery) {
    constexpr std::size_t columns = 3;
    if (ImGui::IsWindowAppearing()) gallery.open();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    if (gallery.tile(0, "From the data", "Picks a transfer function that suits this mode, channel and frame.", false,
                     looks.from_data())) {
        looks.choose_from_data();
        ImGui::CloseCurrentPopup();
    }
    for (std::size_t index = 1; const Preset& preset : presets) {
        if (index % columns != 0) ImGui::SameLine();
        if (gallery.tile(index++, preset.name, preset.description, false, Looks::look_of(preset))) {
            looks.apply(preset);
            ImGui::CloseCurrentPopup();
        }
    }
    ImGui::PopStyleVar();
}

}  // namespace

void draw_preset_row(const Layer& layer, Looks& looks, FileDialog& dialog, Gallery& gallery) {
    const bool has_labels = layer.kind == VolumeKind::labels;
    const float room = shared_width(1) - 2 * ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x - em(0.125F);
    if (begin_drop_down("Preset", 0.42F * room, "A whole look for a kind of scan.")) {
        draw_gallery(has_labels ? std::span<const Preset>() : builtin_presets(), looks, gallery);
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(layer.kind != VolumeKind::scalar);
    if (begin_drop_down("Colour map", 0.58F * room, "Replaces the colours, and keeps the opacity.")) {
        draw_colour_maps(builtin_colour_maps(), looks);
        ImGui::EndCombo();
    }
    ImGui::EndDisabled();

    const auto folder = [&] { return is_builtin(layer.path) ? fs::path() : layer.path.parent_path(); };
    ImGui::SameLine(0, em(0.125F));
    if (icon_button(icon::folder, "Load preset", "Load a preset file, or drop one on the window")) {
        dialog.ask(
            {.title = "Load a preset",
             .verb = "Load",
             .answer = [&looks](const fs::path& path) { looks.open(path); },
             .wanted_file = "A preset of raylume, ParaView (.json), 3D Slicer (.vp, .vp.json) or MRIcroGL (.clut)."},
            folder());
    }
    ImGui::SameLine(0, 0);
    if (icon_button(icon::save, "Save preset", "Save this look as a preset file")) {
        dialog.ask(
            {"Save the preset", "Save", ".json", "preset.json", [&looks](const fs::path& path) { looks.save(path); }},
            folder());
    }
}

}  // namespace raylume::viewer
