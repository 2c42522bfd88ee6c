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

/// At the right of the last item. A look's colours stand as high as they are opaque, as in the editor.
void paint_swatch(const Preset& preset) {
    const ImVec2 end{ImGui::GetItemRectMax().x - em(0.25F), ImGui::GetItemRectMax().y - em(0.2F)};
    const ImVec2 corner{end.x - em(swatch_width), ImGui::GetItemRectMin().y + em(0.2F)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, end, colour::bar);
    const TransferFunction transfer{preset.transfer.points};
    const double densest = std::ranges::max(transfer.points, {}, &TransferPoint::opacity).opacity;
    const int columns = static_cast<int>(em(swatch_width));
    for (int column = 0; column < columns; ++column) {
        const glm::dvec4 look = transfer.at(
            std::lerp(transfer.points.front().value, transfer.points.back().value, (column + 0.5) / columns));
        const double height = preset.fit == PresetFit::colours || densest == 0 ? 1 : std::sqrt(look.a / densest);
        const float x = corner.x + static_cast<float>(column);
        list.AddRectFilled({x, std::lerp(end.y, corner.y, static_cast<float>(height))}, {x + 1, end.y}, packed(look));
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

void draw_presets(std::span<const Preset> presets, Looks& looks) {
    for (int id = 1; const Preset& preset : presets) {
        if (list_row(id++, {.words = preset.name, .width = em(row_width)})) {
            looks.apply(preset);
            ImGui::CloseCurrentPopup();
        }
        tooltip(preset.description);
        paint_swatch(preset);
    }
}

}  // namespace

void draw_preset_row(const Layer& layer, Looks& looks, FileDialog& dialog) {
    const bool has_labels = layer.kind == VolumeKind::labels;
    const float room = shared_width(1) - 2 * ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x - em(0.125F);
    if (begin_drop_down("Preset", 0.42F * room, "A whole look for a kind of scan.")) {
        if (list_row(0, {.words = "From the data", .width = em(row_width)})) {
            looks.choose_from_data();
            ImGui::CloseCurrentPopup();
        }
        tooltip("Picks a transfer function that suits this mode, channel and frame.");
        if (!has_labels) draw_presets(builtin_presets(), looks);
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(layer.kind != VolumeKind::scalar);
    if (begin_drop_down("Colour map", 0.58F * room, "Replaces the colours, and keeps the opacity.")) {
        draw_presets(builtin_colour_maps(), looks);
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
