#include "app/viewer/slices/layout_menu.h"

#include <fmt/format.h>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/slices/slice_edits.h"
#include "app/viewer/slices/view_layout.h"

namespace raylume::viewer {
namespace {

/// In the order of view_index().
constexpr std::array<std::optional<SlicePlane>, view_count> all_views{
    std::nullopt, SlicePlane::axial, SlicePlane::coronal, SlicePlane::sagittal, SlicePlane::oblique};

/// Among four views, the oblique slice and the 3D view take turns in one cell; the others are there already.
void choose_view(Scene& scene, std::optional<SlicePlane> slice) {
    const bool swaps = scene.slices.beside && slice != scene.slices.shown &&
                       slice.value_or(SlicePlane::oblique) == SlicePlane::oblique;
    show_alone(scene, slice);
    scene.slices.beside = swaps;
    redraw_until_settled();
}

void switch_beside(Scene& scene) {
    show_beside(scene, !scene.slices.beside);
    redraw_until_settled();
}

Action step_action(Session& session, const char* label, Shortcut keys, Shortcut other_keys, std::int64_t steps) {
    Scene& scene = session.document.scene;
    const auto step = [&session, &scene, steps] {
        const bool has_active =
            scene.slices.beside && (session.slicing.active != SlicePlane::oblique || scene.slices.shown);
        step_slices(scene, has_active ? session.slicing.active : scene.slices.shown.value_or(SlicePlane::axial), steps);
    };
    keys.repeats = other_keys.repeats = true;
    return {.label = label,
            .shortcut = keys,
            .run = step,
            .enabled = scene.slices.shown || scene.slices.beside,
            .yields_to_controls = true,
            .other_shortcut = other_keys};
}

bool switch_button(const char* label, const std::string& name, bool down, bool enabled, std::string_view tip) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = std::round(text_width(label) + em(1));
    const float top = ImGui::GetWindowPos().y;
    const float height = ImGui::GetWindowHeight();
    ImGui::SetCursorScreenPos({corner.x, top});
    const bool clicked = ImGui::InvisibleButton(name.c_str(), {width, height}) && enabled;
    name_control(name);
    const bool lit = enabled && ImGui::IsItemHovered();
    tooltip(tip);
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, top + em(0.2F)}, {corner.x + width, top + height - em(0.2F)},
                                              down  ? colour::selected
                                              : lit ? colour::hovered
                                                    : colour::raised,
                                              em(0.25F));
    draw_text({corner.x + em(0.5F), std::round(top + (height - em(1)) / 2)}, width, label,
              down || lit ? colour::text
              : enabled   ? colour::muted
                          : colour::hovered);
    ImGui::SetCursorScreenPos({corner.x + width + std::round(em(0.125F)), corner.y});
    return clicked;
}

}  // namespace

Menu layout_menu(Session& session) {
    Scene& scene = session.document.scene;
    const bool has_volumes = !scene.volumes.empty();
    Menu menu{"Layout", {}};
    for (const std::optional<SlicePlane> slice : all_views) {
        menu.actions.push_back({title_of(slice),
                                {GLFW_KEY_F2 + static_cast<int>(view_index(slice))},
                                [&scene, slice] { choose_view(scene, slice); },
                                scene.slices.shown == slice,
                                has_volumes || !slice});
    }
    const auto show_next = [&scene] {
        show_alone(scene, all_views.at((view_index(scene.slices.shown) + 1) % view_count));
    };
    bool& crosshair = session.slicing.shows_crosshair;
    menu.actions.insert(
        menu.actions.end(),
        {{"Next view", {'S'}, show_next, false, has_volumes},
         {"Four views",
          {'Q'},
          [&scene] { switch_beside(scene); },
          scene.slices.beside,
          has_volumes || scene.slices.beside},
         {},
         step_action(session, "Next slice", {GLFW_KEY_UP}, {GLFW_KEY_PAGE_UP}, 1),
         step_action(session, "Previous slice", {GLFW_KEY_DOWN}, {GLFW_KEY_PAGE_DOWN}, -1),
         step_action(session, "Ten slices on", {GLFW_KEY_UP, false, true}, {GLFW_KEY_PAGE_UP, false, true}, 10),
         step_action(session, "Ten slices back", {GLFW_KEY_DOWN, false, true}, {GLFW_KEY_PAGE_DOWN, false, true}, -10),
         {"Crosshair", {'J'}, [&crosshair] { crosshair = !crosshair; }, crosshair}});
    return menu;
}

void draw_layout_switch(Session& session) {
    Scene& scene = session.document.scene;
    const bool has_volumes = !scene.volumes.empty();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.5F), em(0.375F)});
    const bool shown = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (!shown) return;

    const std::string four = fmt::format("{}  Four", icon::grid);
    float width = text_width(four) + em(1);
    for (const std::optional<SlicePlane> slice : all_views) width += text_width(title_of(slice)) + em(1.125F);
    const float left = std::round(std::max(ImGui::GetCursorPosX() + em(0.5F), (ImGui::GetWindowWidth() - width) / 2));
    if (left + width < ImGui::GetWindowWidth()) {
        ImGui::SetCursorPosX(left);
        for (const std::optional<SlicePlane> slice : all_views) {
            const std::string tip =
                fmt::format("{} {} (F{})", title_of(slice), slice ? "slice" : "view", 2 + view_index(slice));
            if (switch_button(title_of(slice), fmt::format("Show {}", title_of(slice)), scene.slices.shown == slice,
                              has_volumes || !slice, tip)) {
                choose_view(scene, slice);
            }
        }
        if (switch_button(four.c_str(), "Show four views", scene.slices.beside, has_volumes || scene.slices.beside,
                          "Three slices beside the 3D view or the oblique slice, linked by a crosshair (Q)")) {
            switch_beside(scene);
        }
    }
    ImGui::EndMainMenuBar();
}

}  // namespace raylume::viewer
