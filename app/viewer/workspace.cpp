#include "app/viewer/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/viewer/dialogs/message_dialog.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/picture_view.h"
#include "app/viewer/status_line.h"
#include "app/viewer/tools/camera_tool.h"

namespace raylume::viewer {
namespace {

// In ems.
constexpr float sidebar_width = 18.5F;
constexpr float bar_height = 1.75F;
constexpr float tab_height = 2.25F;

constexpr std::size_t volume_tab = 0;
constexpr std::size_t spheres_tab = 2;
constexpr std::size_t camera_tab = 3;

/// Sidebars give way before the picture becomes narrower than they are.
int sidebars_that_fit(float window_ems) {
    return window_ems >= 3.5F * sidebar_width ? 2 : window_ems >= 2 * sidebar_width ? 1 : 0;
}

/// Fills one fixed rectangle of the window.
template <typename Draw>
void region(const char* id, ImVec2 corner, ImVec2 size, ImU32 background, Draw draw) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
    const bool shown =
        ImGui::Begin(id, nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                         ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    if (shown) draw();
    ImGui::End();
}

}  // namespace

Workspace::Workspace(Session& session)
    : session_(session), selected_{volume_tab, camera_tab}, file_dialog_(session.mailbox()), looks_(session) {
    tabs_.push_back({"Volume", icon::cube, left, make_volume_panel(session, looks_, file_dialog_)});
    tabs_.push_back({"Clip", icon::scissors, left, make_clip_panel(session)});
    tabs_.push_back({"Spheres", icon::sphere, left, make_spheres_panel(session)});
    tabs_.push_back({"Camera", icon::camera, right, make_camera_panel(session)});
    tabs_.push_back({"Device", icon::chip, right, make_device_panel(session)});
    tabs_.push_back({"Speed", icon::gauge, right, make_performance_panel(session)});

    tools_.push_back(make_camera_tool(session));  // Stays last.
}

double Workspace::picture_aspect(int width, int height) {
    const float ems = static_cast<float>(width) / text_size;
    const float picture_width = ems - static_cast<float>(sidebars_that_fit(ems)) * sidebar_width;
    return picture_width / std::max(static_cast<float>(height) / text_size - 2 * bar_height, 1.0F);
}

void Workspace::draw() {
    follow_scene();
    const std::vector<Menu> all_menus = menus();
    const float top = draw_menu_bar(all_menus);
    if (dialog_ == Dialog::none) {
        run_shortcuts(all_menus);
        if (key_pressed(GLFW_KEY_ESCAPE) && session_.activity() && session_.can_cancel()) session_.cancel();
    }

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const int sidebars = shows_panels_ ? sidebars_that_fit(screen.x / em(1)) : 0;
    const float side = std::round(em(sidebar_width));
    const float status_height = std::round(em(bar_height));
    const ImVec2 picture{screen.x - static_cast<float>(sidebars) * side, screen.y - top - status_height};
    session_.goal.width = session_.goal.height = 0;
    if (picture.x >= em(1) && picture.y >= em(1)) {
        if (sidebars > 0) {
            region("left", {0, top}, {side, picture.y}, colour::panel,
                   [&] { draw_sidebar(sidebars == 2 ? std::optional(left) : std::nullopt); });
        }
        if (sidebars > 1)
            region("right", {screen.x - side, top}, {side, picture.y}, colour::panel, [&] { draw_sidebar(right); });
        region("picture", {sidebars > 0 ? side : 0, top}, picture, colour::clear, [&] {
            draw_picture(session_, tools_);
            draw_picture_cards(session_);
        });
        region("status", {0, top + picture.y}, {screen.x, status_height}, colour::bar,
               [&] { draw_status_line(session_); });
    }
    draw_dialog();
    if (!edit_under_way()) session_.document.edits.record(session_.document.scene);
}

std::vector<Menu> Workspace::menus() {
    Menu view = view_menu(session_);
    view.actions.emplace_back();
    view.actions.push_back({"Panels", {'P'}, [this] { shows_panels_ = !shows_panels_; }, shows_panels_});
    for (std::size_t i = 0; i < tabs_.size(); ++i) {
        view.actions.push_back({tabs_[i].title, {static_cast<char>('1' + i)}, [this, i] {
                                    select(i);
                                    shows_panels_ = true;
                                }});
    }
    return {file_menu(session_, file_dialog_), edit_menu(session_.document), view, draw_menu(session_),
            help_menu(session_)};
}

void Workspace::select(std::size_t tab) {
    last_used_ = tabs_[tab].side;
    selected_[last_used_] = tab;
    redraw_until_settled();
}

/// A new scene brings forward the panel that has something to say of it.
void Workspace::follow_scene() {
    if (std::exchange(followed_epoch_, session_.epoch()) == session_.epoch()) return;
    const Scene& scene = session_.document.scene;
    if (selected_[left] == volume_tab && scene.volumes.empty() && !scene.spheres.empty()) selected_[left] = spheres_tab;
    if (selected_[left] == spheres_tab && scene.spheres.empty()) selected_[left] = volume_tab;
}

void Workspace::draw_sidebar(std::optional<Side> side) {
    const auto is_here = [&](const Tab& tab) { return !side || tab.side == side; };
    const float width = ImGui::GetWindowWidth() / static_cast<float>(std::ranges::count_if(tabs_, is_here));
    const std::size_t shown = selected_[side.value_or(last_used_)];
    for (std::size_t i = 0; i < tabs_.size(); ++i) {
        if (!is_here(tabs_[i])) continue;
        if (draw_tab(tabs_[i], width, i == shown, side.has_value())) select(i);
        ImGui::SameLine(0, 0);
    }
    ImGui::SetCursorPos({0, em(tab_height)});
    begin_padded_child(tabs_[shown].title, {0, 0});
    tabs_[shown].panel->draw();
    ImGui::EndChild();
}

bool Workspace::draw_tab(const Tab& tab, float width, bool selected, bool with_title) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end{corner.x + width, corner.y + em(tab_height)};
    const bool clicked = ImGui::InvisibleButton(fmt::format("{} tab", tab.title).c_str(), {width, em(tab_height)});
    name_control(tab.title);
    if (!with_title) tooltip(tab.title);

    const std::string label = with_title ? fmt::format("{} {}", tab.glyph, tab.title) : tab.glyph;
    const ImU32 tint = selected || ImGui::IsItemHovered() ? colour::text : colour::muted;
    draw_text({corner.x + (width - text_width(label)) / 2, corner.y + em(tab_height - 1) / 2}, width, label, tint);
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, end.y - em(selected ? 0.125F : 0.0625F)}, end,
                                              selected ? colour::accent : colour::line);
    return clicked;
}

/// One at a time: each stays until it is answered, and the others wait.
void Workspace::draw_dialog() {
    if (dialog_ == Dialog::none) {
        dialog_ = file_dialog_.is_open()       ? Dialog::file
                  : !session_.messages.empty() ? Dialog::message
                  : session_.raw_question      ? Dialog::raw
                  : session_.offered_presets   ? Dialog::preset
                                               : Dialog::none;
    }
    bool stays = false;
    if (dialog_ == Dialog::file) {
        file_dialog_.draw();
        stays = file_dialog_.is_open();
    } else if (dialog_ == Dialog::message) {
        draw_message_dialog(session_);
        stays = !session_.messages.empty();
    } else if (dialog_ == Dialog::raw) {
        raw_dialog_.draw(session_);
        stays = session_.raw_question.has_value();
    } else if (dialog_ == Dialog::preset) {
        preset_dialog_.draw(session_, looks_);
        stays = session_.offered_presets.has_value();
    }
    if (!stays) dialog_ = Dialog::none;
}

}  // namespace raylume::viewer
