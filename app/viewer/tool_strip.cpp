#include "app/viewer/tool_strip.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/camera_controls.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/tools/cut_tools.h"
#include "app/viewer/tools/marks.h"
#include "app/viewer/viewpoints.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

struct ToolButton {
    MouseMode mode;
    const char* title;
    const char* glyph;
    char key;
    const char* hint;
};

constexpr std::array<ToolButton, 6> tool_buttons{{
    {MouseMode::navigate, "Navigate", icon::pointer, 'N', "Drag to turn; double-click a point to turn about it."},
    {MouseMode::ruler, "Ruler", icon::span, 'D', "Click two points to measure between them."},
    {MouseMode::lasso, "Lasso", icon::scissors, 'L', "Drag around a part."},
    {MouseMode::spheres, "Edit spheres", icon::sphere, 'E', "Drag a sphere or its knob. Double-click adds one."},
    {MouseMode::light, "Move the light", icon::bulb, 'K', "Drag to move the light."},
    {MouseMode::focus, "Focus the lens", icon::sights, 'G', "Click what should be sharp."},
}};

/// Whether it has something to work on. One that a panel has armed stays at hand.
bool applies(const Session& session, MouseMode mode) {
    const Scene& scene = session.document.scene;
    if (mode == session.mouse_mode) return true;
    switch (mode) {
        case MouseMode::navigate:
            break;
        case MouseMode::ruler:
            return !holds_nothing(scene);
        case MouseMode::lasso:
            return !scene.volumes.empty();
        case MouseMode::spheres:
            return std::ranges::any_of(scene.spheres,
                                       [](const SphereGroup& group) { return !std::holds_alternative<Atoms>(group); });
        case MouseMode::light:
            return scene.mode == Mode::path ? !scene.path.lights.empty() || scene.path.environment.image
                                            : scene.shadows.cast;
        case MouseMode::focus:
            return scene.mode == Mode::path;
    }
    return true;
}

/// Asking for the armed tool again puts it down.
void switch_tool(Session& session, MouseMode mode) {
    session.mouse_mode = session.mouse_mode == mode ? MouseMode::navigate : mode;
    redraw_until_settled();
}

bool handles_are_out(const Session& session) {
    const Scene& scene = session.document.scene;
    return shows_cut_handles(session) && (scene.cuts.crop || !scene.clip.empty());
}

/// With nothing to take hold of, a crop box around the scene comes too.
void switch_handles(Session& session) {
    Scene& scene = session.document.scene;
    session.cut_handles = !handles_are_out(session);
    if (!session.cut_handles) return;
    session.mouse_mode = MouseMode::navigate;
    if (const Box box = bounds(scene); !scene.cuts.crop && scene.clip.empty() && !box.empty()) scene.cuts.crop = box;
}

bool strip_button(const char* glyph, const char* title, char key, bool down) {
    const float side = em(1.75F);
    const std::string name = fmt::format("{} tool", title);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton(name.c_str(), {side, side});
    name_control(name);
    const bool hovered = ImGui::IsItemHovered();
    if (down || hovered) {
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + side, corner.y + side},
                                                  down ? colour::selected : colour::hovered, em(0.25F));
    }
    draw_text({corner.x + (side - text_width(glyph)) / 2, corner.y + (side - em(1)) / 2}, side, glyph,
              down || hovered ? colour::text : colour::muted);
    tooltip(fmt::format("{} ({})", title, key));
    ImGui::SameLine(0, em(0.125F));
    return clicked;
}

/// A small window over the picture, as large as what `draw` puts in it. Returns its height.
template <typename Draw>
float float_over_picture(const char* name, ImVec2 corner, ImVec2 padding, Draw draw) {
    ImGui::SetNextWindowPos(corner);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, faded(colour::raised, 0.92F));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(3);
    if (ImGui::IsWindowAppearing()) redraw_until_settled();
    draw();
    const ImVec2 size = ImGui::GetWindowSize();
    name_area(name, corner, {corner.x + size.x, corner.y + size.y});
    ImGui::End();
    return size.y;
}

void draw_buttons(Session& session) {
    for (const ToolButton& tool : tool_buttons) {
        if (!applies(session, tool.mode)) continue;
        if (strip_button(tool.glyph, tool.title, tool.key, session.mouse_mode == tool.mode))
            switch_tool(session, tool.mode);
    }
    if (strip_button(icon::crop, "Crop and plane handles", 'B', handles_are_out(session))) switch_handles(session);
}

void draw_hint(Session& session) {
    ImGui::AlignTextToFramePadding();
    text(std::ranges::find(tool_buttons, session.mouse_mode, &ToolButton::mode)->hint);
    if (session.mouse_mode != MouseMode::lasso) return;
    for (const bool keeps_inside : {false, true}) {
        const char* label = keeps_inside ? "Erase outside" : "Erase inside";
        ImGui::SameLine(0, em(keeps_inside ? 0.125F : 0.5F));
        if (session.lasso_keeps_inside == keeps_inside ? primary_button(label) : button(label, {})) {
            session.lasso_keeps_inside = keeps_inside;
        }
    }
}

}  // namespace

void draw_tool_strip(Session& session) {
    const bool escape_is_taken = ImGui::IsAnyItemActive() || ImGui::GetIO().WantTextInput ||
                                 ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
    if (key_pressed(GLFW_KEY_ESCAPE) && !escape_is_taken) switch_tool(session, MouseMode::navigate);

    const Scene& scene = session.document.scene;
    if (!window_is_roomy() || (holds_nothing(scene) && session.mouse_mode == MouseMode::navigate)) return;
    ImVec2 corner{ImGui::GetWindowPos().x + em(0.5F), ImGui::GetWindowPos().y + em(0.5F)};
    corner.y += float_over_picture("Tool strip", corner, {em(0.1875F), em(0.1875F)}, [&] { draw_buttons(session); });
    corner.y += em(0.25F);
    if (session.mouse_mode != MouseMode::navigate) {
        float_over_picture("Tool hint", corner, {em(0.5F), em(0.1875F)}, [&] { draw_hint(session); });
    }
}

Menu tools_menu(Session& session) {
    Menu menu{"Tools", {}};
    for (const ToolButton& tool : tool_buttons) {
        menu.actions.push_back({tool.title,
                                {tool.key},
                                [&session, mode = tool.mode] { switch_tool(session, mode); },
                                session.mouse_mode == tool.mode,
                                applies(session, tool.mode),
                                true});
    }
    menu.actions.emplace_back();
    menu.actions.push_back(
        {"Crop and plane handles", {'B'}, [&] { switch_handles(session); }, handles_are_out(session), true, true});
    return menu;
}

Menu viewpoint_menu(Session& session) {
    Scene& scene = session.document.scene;
    Menu menu{"Viewpoint", {}};
    for (const Viewpoint& side : viewpoints) {
        menu.actions.push_back({is_anatomical(scene) ? side.anatomical_name : side.axis_name,
                                {side.key, false, side.shift},
                                [&] { scene.camera = seen_from(scene.camera, side.direction); }});
    }
    const bool turntable = session.turning == Turning::turntable;
    menu.actions.emplace_back();
    menu.actions.push_back(
        {"Turntable",
         {'T'},
         [&session, turntable] { session.turning = turntable ? Turning::trackball : Turning::turntable; },
         turntable});
    menu.actions.push_back(
        {"Orientation cube", {}, [&] { session.shows_cube = !session.shows_cube; }, session.shows_cube});
    return menu;
}

}  // namespace raylume::viewer
