#include "app/viewer/menus.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/camera_controls.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/scene_edits.h"
#include "io/builtins.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

/// The file that the scene is best known by, if it comes from one.
fs::path main_file(const Document& document) {
    if (!document.file.empty()) return document.file;
    const std::vector<Layer>& volumes = document.scene.volumes;
    return volumes.empty() || is_builtin(volumes.front().path) ? fs::path() : volumes.front().path;
}

void ask_to_save(Session& session, FileDialog& dialog, const char* title, const std::string& extension,
                 void (Session::*save)(const fs::path&), const std::function<void()>& after = {}) {
    ask_where_to_save(session.document, dialog, title, "", extension, [&session, save, after](const fs::path& path) {
        (session.*save)(path);
        if (after) after();
    });
}

void draw_recent_items(Session& session) {
    float width = em(12);
    for (const fs::path& file : session.recent_files) {
        width = std::clamp(text_width(short_name(file)) + text_width(short_name(file.parent_path())) + em(3), width,
                           em(30));
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (int id = 0; const fs::path& file : session.recent_files) {
        const std::string folder = short_name(file.parent_path());
        if (list_row(id++, {.words = short_name(file),
                            .detail = text_width(folder) < em(12) ? std::string_view(folder) : "",
                            .width = width})) {
            session.open({.inputs = {file}});
            ImGui::CloseCurrentPopup();
        }
        tooltip(file.string());
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    ImGui::Separator();
    if (list_row(-1, {.words = "Clear the list", .width = width})) {
        session.recent_files.clear();
        ImGui::CloseCurrentPopup();
    }
}

Action switch_of(const char* label, Shortcut shortcut, bool& on) {
    return {label, shortcut, [&on] { on = !on; }, on};
}

void switch_sphere_memory(Session& session) {
    const SphereMemory in_use = session.draw.memory == SphereMemory::automatic && session.frame()
                                    ? session.frame()->report.memory
                                    : session.draw.memory;
    session.draw.memory = in_use == SphereMemory::constant ? SphereMemory::global : SphereMemory::constant;
}

std::string key_name(int key) {
    const auto* named = std::ranges::find(named_keys, key, &NamedKey::key);
    if (named != named_keys.end()) return named->name;
    return key >= GLFW_KEY_F1 ? fmt::format("F{}", key - GLFW_KEY_F1 + 1) : std::string(1, static_cast<char>(key));
}

std::string text_of(const Shortcut& shortcut) {
    if (shortcut.key == 0) return {};
    return fmt::format("{}{}{}", shortcut.control ? "Ctrl+" : "", shortcut.shift ? "Shift+" : "",
                       key_name(shortcut.key));
}

}  // namespace

void ask_where_to_save(const Document& document, FileDialog& dialog, const char* title, const std::string& suffix,
                       const std::string& extension, std::function<void(const fs::path&)> answer) {
    const fs::path file = main_file(document);
    const fs::path stem = file.extension() == ".gz" ? file.stem().stem() : file.stem();
    dialog.ask(
        {title, "Save", extension, (file.empty() ? "scene" : stem.string()) + suffix + extension, std::move(answer)},
        file.parent_path());
}

void ask_to_open(Session& session, FileDialog& dialog, bool adds) {
    dialog.ask({.title = adds ? "Add to the scene" : "Open",
                .verb = adds ? "Add" : "Open",
                .answer = [&session, adds](const fs::path& path) { session.open({.inputs = {path}, .adds = adds}); }},
               main_file(session.document).parent_path());
}

void save_then(Session& session, FileDialog& dialog, const std::function<void()>& next) {
    const auto go_on = [&session, next] {
        if (next && !session.document.is_modified()) next();
    };
    if (session.document.file.empty())
        return ask_to_save(session, dialog, "Save the scene", ".json", &Session::save_scene, go_on);
    session.save_scene(session.document.file);
    go_on();
}

Menu file_menu(Session& session, FileDialog& dialog) {
    const auto save_as = [&] { ask_to_save(session, dialog, "Save the scene", ".json", &Session::save_scene); };
    return {"File",
            {{"Open…", {'O', true}, [&] { ask_to_open(session, dialog, false); }},
             {"Add to the scene…", {'O', true, true}, [&] { ask_to_open(session, dialog, true); }},
             {.label = "Open recent",
              .run = [&] { draw_recent_items(session); },
              .enabled = !session.recent_files.empty(),
              .is_submenu = true},
             {"Built-in volume", {}, [&] { session.open({.inputs = {builtin_volume_name}}); }},
             {"Built-in spheres", {}, [&] { session.open({.inputs = {builtin_spheres_name}}); }},
             {},
             {"Save scene", {'S', true}, [&] { save_then(session, dialog, {}); }},
             {"Save scene as…", {'S', true, true}, save_as},
             {"Save picture…",
              {'E', true},
              [&] { ask_to_save(session, dialog, "Save the picture", ".png", &Session::save_picture); }},
             {},
             {"Close", {'W', true}, [&] { session.leave([&session] { session.close(); }); }},
             {"Quit", {'Q', true}, [&] { session.leave([&session] { session.quitting = true; }); }}}};
}

Menu edit_menu(Document& document) {
    return {"Edit",
            {{.label = "Undo",
              .shortcut = {'Z', true},
              .run = [&] { document.edits.undo(document.scene); },
              .enabled = document.edits.can_undo(),
              .yields_to_controls = true},
             {.label = "Redo",
              .shortcut = {'Z', true, true},
              .run = [&] { document.edits.redo(document.scene); },
              .enabled = document.edits.can_redo(),
              .yields_to_controls = true,
              .other_shortcut = {'Y', true}}}};
}

Menu view_menu(Session& session) {
    Scene& scene = session.document.scene;
    const auto switch_projection = [&] {
        scene.camera = with_projection(scene.camera, !scene.camera.height, bounds(scene).diagonal());
    };
    return {"View",
            {{"Fit the scene", {'F'}, [&] { session.fit_camera(); }},
             {"Reset the camera", {'R'}, [&] { session.reset_camera(); }},
             {"Orthographic", {'O'}, switch_projection, scene.camera.height.has_value()}}};
}

Menu draw_menu(Session& session) {
    return {"Draw",
            {switch_of("Vertical sync", {'V'}, session.vsync),
             switch_of("Continuously", {'C'}, session.goal.continuous),
             switch_of("Heat map of fetches", {'H'}, session.draw.heat_map),
             {"Other sphere memory", {'M'}, [&] { switch_sphere_memory(session); }}}};
}

Menu help_menu(Session& session) {
    const auto show_mouse = [&] {
        session.messages.push_back({"Mouse",
                                    "Drag to turn the scene.\n"
                                    "Drag with the right or middle button, or with Shift, to pan.\n"
                                    "Turn the wheel to zoom towards the pointer.\n"
                                    "Double-click a point to turn about it.\n"
                                    "In a slice, the wheel moves through the slices and Ctrl+wheel zooms.\n"
                                    "There, drag to move the crosshair, or with the right button to set the window.\n"
                                    "Ctrl+click a slider to type its value.\n"
                                    "Drop files or a folder on the window to open them."});
    };
    return {"Help", {{"Mouse", {}, show_mouse}}};
}

float draw_menu_bar(const std::vector<Menu>& menus) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.5F), em(0.375F)});
    const bool shown = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (!shown) return 0;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.75F), em(0.5F)});
    for (const Menu& menu : menus) {
        const bool open = ImGui::BeginMenu(menu.title);
        if (!open) {
            name_control(menu.title);
            continue;
        }
        if (ImGui::IsWindowAppearing()) redraw_until_settled();
        for (const Action& action : menu.actions) {
            if (action.label == nullptr) {
                ImGui::Separator();
                continue;
            }
            if (action.is_submenu) {
                if (ImGui::BeginMenu(action.label, action.enabled)) {
                    if (ImGui::IsWindowAppearing()) redraw_until_settled();
                    action.run();
                    ImGui::EndMenu();
                    continue;
                }
            } else if (ImGui::MenuItem(action.label, text_of(action.shortcut).c_str(), action.checked,
                                       action.enabled)) {
                action.run();
            }
            name_control(fmt::format("{} > {}", menu.title, action.label));
        }
        ImGui::EndMenu();
    }
    ImGui::PopStyleVar();
    const float height = ImGui::GetWindowHeight();
    ImGui::EndMainMenuBar();
    return height;
}

void run_shortcuts(const std::vector<Menu>& menus) {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.KeyAlt || io.KeySuper || (io.WantTextInput && !io.KeyCtrl)) return;
    const auto pressed = [&](const Shortcut& keys) {
        // After a slow frame, ImGui takes a key whose release is still in the queue for one that is held.
        const bool repeats = keys.repeats && glfwGetKey(glfwGetCurrentContext(), keys.key) == GLFW_PRESS;
        return keys.key != 0 && keys.control == io.KeyCtrl && keys.shift == io.KeyShift &&
               key_pressed(keys.key, repeats);
    };
    for (const Menu& menu : menus) {
        for (const Action& action : menu.actions) {
            if (!action.enabled || (action.yields_to_controls && ImGui::IsAnyItemActive())) continue;
            if (pressed(action.shortcut) || pressed(action.other_shortcut)) action.run();
        }
    }
}

}  // namespace raylume::viewer
