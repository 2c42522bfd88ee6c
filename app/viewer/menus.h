#pragma once
#include <functional>
#include <string>
#include <vector>

#include "app/viewer/dialogs/file_dialog.h"
#include "app/viewer/session.h"

namespace raylume::viewer {

struct Shortcut {
    int key = 0;  ///< GLFW's, which for a letter or digit is the capital or the digit: see gui/keys.h. 0 for none.
    bool control = false;
    bool shift = false;
    bool repeats = false;  ///< While the key is held.
};

/// A menu item. One with no label is a line between groups.
struct Action {
    const char* label = nullptr;
    Shortcut shortcut;
    std::function<void()> run;
    bool checked = false;
    bool enabled = true;
    bool yields_to_controls = false;  ///< Its keys do nothing during a drag, and are a text field's own while typing.
    Shortcut other_shortcut;
    bool is_submenu = false;  ///< Then `run` draws its items.
};

struct Menu {
    const char* title;
    std::vector<Action> actions;
};

/// Suggests the name and the folder of the document's own file.
void ask_where_to_save(const Document& document, FileDialog& dialog, const char* title, const std::string& suffix,
                       const std::string& extension, std::function<void(const std::filesystem::path&)> answer);
void ask_to_open(Session& session, FileDialog& dialog, bool adds);
/// Saves the scene, asking for a name if it has none. `next` follows only if that works.
void save_then(Session& session, FileDialog& dialog, const std::function<void()>& next);

Menu file_menu(Session& session, FileDialog& dialog);
Menu edit_menu(Document& document);
Menu view_menu(Session& session);
Menu draw_menu(Session& session);
Menu help_menu(Session& session);

/// Draws the menu bar, and runs what is clicked in it. Returns its height.
float draw_menu_bar(const std::vector<Menu>& menus);
void run_shortcuts(const std::vector<Menu>& menus);

}  // namespace raylume::viewer
