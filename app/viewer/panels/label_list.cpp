#include "app/viewer/panels/label_list.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {
namespace {

constexpr std::size_t most_labels_in_sight = 8;

std::string number_of(double label) { return fmt::format("{:.16g}", label); }

/// For a label that has never been shown: as opaque as the others are.
double usual_opacity(const TransferFunction& transfer) {
    double greatest = 0;
    for (const TransferPoint& point : transfer.points) greatest = std::max(greatest, point.opacity);
    return greatest > 0 ? greatest : 0.95;
}

}  // namespace

void LabelList::draw(Layer& layer, const LayerValues& values) {
    if (std::exchange(revision_, values.revision()) != values.revision()) list_labels(layer, values.sample());
    if (values_.empty()) {
        paragraph(values.gathering() ? "Listing the labels…" : "There are no labels.");
        return;
    }

    ImGui::SetNextItemWidth(shared_width(1) - 2 * ImGui::GetFrameHeight() - em(0.125F));
    const std::string hint = fmt::format("Find among {} labels", values_.size());
    if (ImGui::InputTextWithHint("##search", hint.c_str(), &search_)) find_matches();
    name_control("Find label");
    ImGui::SameLine(0, em(0.125F));
    if (icon_button(icon::eye, "Show labels", "Show all that are listed, except 0")) {
        std::vector<std::size_t> labels = matches_;
        std::erase_if(labels, [&](std::size_t label) { return values_[label] == 0; });
        set_shown(layer.transfer, labels, true);
    }
    ImGui::SameLine(0, 0);
    if (icon_button(icon::eye_shut, "Hide labels", "Hide all that are listed"))
        set_shown(layer.transfer, matches_, false);

    const float gap = em(0.125F);
    const float row_height = ImGui::GetFrameHeight() + gap;
    begin_list("labels", static_cast<float>(std::min(values_.size(), most_labels_in_sight)) * row_height + 3 * gap);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, gap});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(matches_.size()), row_height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            draw_row(layer.transfer, matches_[static_cast<std::size_t>(i)]);
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void LabelList::list_labels(const Layer& layer, const ValueSample& sample) {
    values_.clear();
    for (const ValueSample::Entry& entry : sample.entries()) values_.push_back(entry.value);
    names_.assign(values_.size(), {});
    hidden_opacities_.assign(values_.size(), 0);
    for (const LabelInfo& label : layer.voxels->info().labels) {
        const auto found = std::ranges::equal_range(values_, static_cast<double>(label.value));
        if (label.channel != layer.channel || found.empty()) continue;
        names_[static_cast<std::size_t>(found.begin() - values_.begin())] = label.name;
    }
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (names_[i].empty()) names_[i] = values_[i] == 0 ? "Background" : "Label " + number_of(values_[i]);
    }
    find_matches();
}

void LabelList::find_matches() {
    matches_.clear();
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (search_.empty() || ImStristr(names_[i].c_str(), nullptr, search_.c_str(), nullptr) != nullptr ||
            number_of(values_[i]) == search_) {
            matches_.push_back(i);
        }
    }
}

void LabelList::draw_row(TransferFunction& transfer, std::size_t label) {
    const glm::dvec4 look = transfer.at(values_[label]);
    const bool shown = look.a > 0;
    const std::string number = number_of(values_[label]);
    if (icon_button(shown ? icon::eye : icon::eye_shut, ("Show label " + number).c_str(), "Show or hide")) {
        set_shown(transfer, {&label, 1}, !shown);
    }
    ImGui::SameLine(0, em(0.125F));
    if (glm::dvec3 tint(look); colour_field(("Colour of label " + number).c_str(), tint, "Recolour")) {
        restyle_labels(transfer, values_, [&](std::size_t other, TransferPoint& point) {
            if (other == label) point.colour = tint;
        });
    }

    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float y = corner.y + ImGui::GetStyle().FramePadding.y;
    const float width = shared_width(1) - em(0.25F);
    const float room = width - text_width(number) - em(0.5F);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    name_control(names_[label]);
    draw_text({corner.x, y}, room, names_[label], shown ? colour::text : colour::muted);
    draw_text({corner.x + width - text_width(number), y}, width, number, colour::muted);
    if (text_width(names_[label]) > room) tooltip(names_[label]);
}

void LabelList::set_shown(TransferFunction& transfer, std::span<const std::size_t> labels, bool shown) {
    const double usual = usual_opacity(transfer);
    restyle_labels(transfer, values_, [&](std::size_t label, TransferPoint& point) {
        if ((point.opacity > 0) == shown || !std::ranges::binary_search(labels, label)) return;
        double& before = hidden_opacities_[label];
        if (shown) {
            point.opacity = before > 0 ? before : usual;
        } else {
            before = std::exchange(point.opacity, 0);
        }
    });
}

}  // namespace raylume::viewer
