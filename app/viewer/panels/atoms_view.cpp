#include "app/viewer/panels/atoms_view.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/sphere_edits.h"
#include "io/atom_defaults.h"
#include "io/bulk/header_text.h"
#include "io/natural_order.h"
#include "io/presets/presets.h"
#include "scene/atom_look.h"

namespace raylume::viewer {
namespace {

constexpr std::size_t most_kinds_in_sight = 5;
constexpr std::size_t most_listed = 4096;
constexpr std::array<std::string_view, 3> kind_names{"Types", "Chains", "Residues"};
constexpr std::array lists{&AtomChoice::types, &AtomChoice::chains, &AtomChoice::residues};

bool has(const std::vector<std::string>& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

void draw_colour_bar(const std::vector<glm::dvec3>& stops) {
    row_label("", {});
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = shared_width(1);
    ImGui::Dummy({width, em(0.5F)});
    for (std::size_t i = 0; i + 1 < stops.size(); ++i) {
        const auto x = [&](std::size_t stop) {
            return corner.x + width * static_cast<float>(stop) / static_cast<float>(stops.size() - 1);
        };
        const ImU32 left = packed(stops[i]);
        const ImU32 right = packed(stops[i + 1]);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {x(i), corner.y}, {x(i + 1), corner.y + ImGui::GetFrameHeight()}, left, right, right, left);
    }
}

}  // namespace

void AtomsView::draw(Atoms& atoms) {
    if (source_.lock() != atoms.source) {
        *this = {};
        source_ = atoms.source;
        list_names(atoms.source->first_frame());
    }
    if (const auto shown = atoms.source->shown_if_ready(atoms)) {
        range_ = shown->range;
        selected_ = shown->selected.size();
    }
    draw_colours(atoms);
    slider("Size", atoms.radius_scale,
           {std::min(0.05, atoms.radius_scale), std::max(4.0, atoms.radius_scale), true, "%.2f ×"},
           "Multiplies every radius. Atoms start at their van der Waals radii.");
    if (bool water = !has(atoms.hidden.residues, any_water);
        has_water_ && toggle("Water", water, "Shows or hides all water molecules.")) {
        toggle_name(atoms.hidden.residues, std::string(any_water));
    }
    if (atoms.source->info().cell)
        toggle("Cell outline", atoms.cell, "The edges of the unit cell or the simulation box.");
    if (section("Hide and select", true, atoms.hidden != AtomChoice() || atoms.selected != AtomChoice())) {
        draw_choices(atoms);
    }
}

void AtomsView::list_names(const AtomFrame& frame) {
    const auto add = [&](Kind kind, const WordColumn& column) {
        std::vector<std::pair<std::string, std::string>> keyed;
        for (std::size_t i = 0; i < std::min(column.words.size(), most_listed); ++i) {
            const std::string& word = column.words[i];
            if (!word.empty()) keyed.emplace_back(natural_key(word), word);
        }
        std::ranges::sort(keyed);
        for (const auto& [key, word] : keyed) names_.at(kind).push_back(word);
    };
    add(types, frame.elements);
    if (frame.types.words != frame.elements.words) add(types, frame.types);
    add(chains, frame.chains);
    add(residues, frame.residues);
    has_water_ = std::ranges::any_of(frame.residues.words, is_water);
}

void AtomsView::draw_colours(Atoms& atoms) const {
    const std::vector<std::string>& columns = atoms.source->info().columns;
    const auto place = [](const auto& names, const std::string& name) {
        return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    };
    if (const auto column = choice("Colour by", columns, place(columns, atoms.colour_by), "What the colours show.")) {
        atoms.colour_by = columns[*column];
        atoms.range.reset();
    }
    if (!range_) return;

    std::vector<std::string> maps;
    for (const Preset& map : builtin_colour_maps()) maps.push_back(map.name);
    const std::size_t chosen = place(maps, colour_map_name(atoms.colour_map));
    if (chosen == maps.size()) maps.emplace_back("the scene's own");
    if (const auto map = choice("Colour map", maps, chosen, "The colours from the lowest value to the highest.")) {
        atoms.colour_map = colour_map_stops(maps[*map]);
    }
    draw_colour_bar(atoms.colour_map);

    row_label("Range", "The values at the ends of the colour map.");
    std::array<double, 2> range = atoms.range.value_or(*range_);
    const float gap = em(0.125F);
    const float width = (shared_width(1) - ImGui::GetFrameHeight()) / 2 - gap;
    bool edited = number_field("Lowest value", range[0], width, 4);
    ImGui::SameLine(0, gap);
    edited = number_field("Highest value", range[1], width, 4) || edited;
    if (edited) atoms.range = range;
    ImGui::SameLine(0, gap);
    ImGui::BeginDisabled(!atoms.range);
    if (icon_button(icon::reset, "Fit range", "Follow the values of the atoms that are shown")) atoms.range.reset();
    ImGui::EndDisabled();
}

void AtomsView::draw_choices(Atoms& atoms) {
    std::vector<Kind> kinds;
    std::vector<std::string_view> titles;
    for (const Kind kind : {types, chains, residues}) {
        if (names_.at(kind).empty()) continue;
        kinds.push_back(kind);
        titles.push_back(kind_names.at(kind));
    }
    if (kinds.size() > 1) {
        const auto chosen = static_cast<std::size_t>(std::ranges::find(kinds, kind_) - kinds.begin());
        if (const auto picked = segments(titles, chosen)) kind_ = kinds[*picked];
    }
    draw_names(atoms);
    if (!atoms.source->first_frame().residue_numbers.empty()) draw_typed_residues(atoms);

    if (atoms.selected != AtomChoice()) {
        row_label("Selected", "The atoms that are of a selected type, chain and residue all at once.");
        text(fmt::format("{} atom{}", selected_, selected_ == 1 ? "" : "s"));
        ImGui::SameLine();
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + shared_width(1) - ImGui::GetFrameHeight());
        if (icon_button(icon::close, "Select nothing", "Select nothing")) atoms.selected = {};
        toggle("Only the selection", atoms.only_selected, "Hides all other atoms.");
    }
    if (atoms.hidden != AtomChoice() && button("Show all", "Shows all that is hidden.", shared_width(1)))
        atoms.hidden = {};
}

void AtomsView::draw_names(Atoms& atoms) const {
    const std::vector<std::string>& names = names_.at(kind_);
    std::vector<std::string>& hidden = atoms.hidden.*lists.at(kind_);
    std::vector<std::string>& selected = atoms.selected.*lists.at(kind_);
    const float gap = em(0.125F);
    const float row_height = ImGui::GetFrameHeight() + gap;
    begin_list("names", static_cast<float>(std::min(names.size(), most_kinds_in_sight)) * row_height + 3 * gap);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, gap});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(names.size()), row_height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const std::string& name = names[static_cast<std::size_t>(i)];
            const bool as_water = kind_ == residues && is_water(name) && has(hidden, any_water);
            const bool shown = !has(hidden, name) && !as_water;
            ImGui::PushID(i);
            if (icon_button(shown ? icon::eye : icon::eye_shut, "Show", "Show or hide")) {
                toggle_name(hidden, as_water ? std::string(any_water) : name);
            }
            name_control("Show " + name);
            ImGui::PopID();
            ImGui::SameLine(0, gap);
            if (list_row(i, {.words = name, .detail = shown ? "" : "hidden", .selected = has(selected, name)})) {
                toggle_name(selected, name);
            }
            tooltip("Select, or drop from the selection");
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void AtomsView::draw_typed_residues(Atoms& atoms) {
    constexpr std::string_view tip =
        "Selects residues by name, number or range, such as LYS, 40-45, A:296.\n"
        "A click on an atom selects its residue; Ctrl+click adds one.";
    row_label("Select", tip);
    std::string words = typing_.value_or(fmt::format("{}", fmt::join(atoms.selected.residues, ", ")));
    ImGui::InputTextWithHint("##residues", "LYS, 40-45, A:296", &words);
    name_control("Select residues");
    tooltip(tip);
    typing_ = ImGui::IsItemActive() ? std::optional(words) : std::nullopt;
    if (ImGui::IsItemDeactivatedAfterEdit()) {
        std::vector<std::string_view> typed = header_text::split(words, ",; ");
        typed.resize(std::min(typed.size(), most_listed));
        atoms.selected.residues.assign(typed.begin(), typed.end());
    }
}

}  // namespace raylume::viewer
