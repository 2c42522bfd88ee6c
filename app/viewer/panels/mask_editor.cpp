#include "app/viewer/panels/mask_editor.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/scene_edits.h"

namespace raylume::viewer {
namespace {

constexpr std::size_t most_mask_rows_in_sight = 7;

std::string numbered_name(const Scene& scene, std::size_t index) {
    return fmt::format("{}. {}", index + 1, short_name(scene.volumes[index].path));
}

}  // namespace

void MaskEditor::draw() {
    Document& document = session_.document;
    Scene& scene = document.scene;
    const auto takes_part = [](const Layer& layer) { return layer.kind == VolumeKind::labels || layer.mask; };
    if (std::ranges::none_of(scene.volumes, takes_part)) {
        paragraph("Add a label map to the scene, and it can keep or erase parts of another layer.");
        return;
    }
    std::vector<std::string> names(scene.volumes.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = numbered_name(scene, i);
    const auto selected = static_cast<std::size_t>(document.selected_layer() - scene.volumes.data());
    document.selection = choice("Masked layer", names, selected, "The layer that is cut.").value_or(selected);
    Layer& layer = *document.selected_layer();
    choose_label_map(layer);
    if (!layer.mask || layer.mask->layer >= scene.volumes.size()) return;

    constexpr std::array<std::string_view, 2> effects{"Keep the labels", "Erase the labels"};
    if (const auto effect = segments(effects, layer.mask->inverted ? 1 : 0)) layer.mask->inverted = *effect == 1;
    tooltip("Whether the layer is shown only where the chosen labels are, or everywhere else.");
    Layer& map = scene.volumes[layer.mask->layer];
    ImGui::BeginDisabled(!map.visible && visible_layers(scene) >= most_visible_layers);
    toggle("Show the label map", map.visible, "A hidden label map masks all the same.");
    ImGui::EndDisabled();
    if (map.kind == VolumeKind::labels) draw_labels(*layer.mask, map);
}

void MaskEditor::choose_label_map(Layer& layer) {
    Scene& scene = session_.document.scene;
    std::vector<std::string> names{"None"};
    std::vector<std::size_t> maps;
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        const bool in_use = layer.mask && layer.mask->layer == i;
        if (!in_use && (scene.volumes[i].kind != VolumeKind::labels || &scene.volumes[i] == &layer)) continue;
        if (in_use) chosen = names.size();
        maps.push_back(i);
        names.push_back(numbered_name(scene, i));
    }
    const auto picked = choice("Label map", names, chosen, "It is hidden when you choose it, so that the cut is seen.");
    if (!picked) return;
    layer.mask = *picked == 0 ? std::nullopt : std::optional(Mask{.layer = maps[*picked - 1]});
    if (layer.mask) scene.volumes[layer.mask->layer].visible = false;
}

void MaskEditor::draw_labels(Mask& mask, const Layer& map) {
    values_.follow(map);
    ImGui::SetNextItemWidth(shared_width(1));
    const bool typed = ImGui::InputTextWithHint("##mask search",
                                                values_.gathering() ? "Listing the labels…" : "Find a label", &search_);
    name_control("Find mask label");
    if (std::exchange(revision_, values_.revision()) != values_.revision() || typed) find_labels(map);

    const float gap = em(0.125F);
    const float row_height = ImGui::GetFrameHeight() + gap;
    begin_list("mask labels",
               static_cast<float>(std::min(found_.size() + 1, most_mask_rows_in_sight)) * row_height + 3 * gap);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, gap});
    const auto row = [](int id, std::string_view name, std::string_view number, bool chosen) {
        return list_row(id, {.words = name, .detail = number, .glyph = chosen ? icon::check : " ", .selected = chosen});
    };
    if (row(-1, "All labels", {}, mask.labels.empty())) mask.labels.clear();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(found_.size()), row_height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Label& label = found_[static_cast<std::size_t>(i)];
            const bool chosen = std::ranges::find(mask.labels, label.value) != mask.labels.end();
            if (row(i, label.name, fmt::to_string(label.value), chosen) && std::erase(mask.labels, label.value) == 0) {
                mask.labels.push_back(label.value);
            }
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void MaskEditor::find_labels(const Layer& map) {
    std::map<std::int64_t, std::string> names;
    for (const LabelInfo& label : map.voxels->info().labels) {
        if (label.channel == map.channel) names[label.value] = label.name;
    }
    found_.clear();
    for (const ValueSample::Entry& entry : values_.sample().entries()) {
        if (entry.value == 0 || std::abs(entry.value) > 0x1p62) continue;
        Label label{std::llround(entry.value)};
        label.name = names[label.value].empty() ? fmt::format("Label {}", label.value) : names[label.value];
        if (search_.empty() || ImStristr(label.name.c_str(), nullptr, search_.c_str(), nullptr) != nullptr ||
            fmt::to_string(label.value) == search_) {
            found_.push_back(std::move(label));
        }
    }
}

}  // namespace raylume::viewer
