#pragma once
#include <array>

#include "app/viewer/dialogs/file_dialog.h"
#include "app/viewer/dialogs/preset_dialog.h"
#include "app/viewer/dialogs/raw_dialog.h"
#include "app/viewer/menus.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/tools/tool.h"

namespace raylume::viewer {

/// Lays out the window: menus above, the picture in the centre, tabs of panels beside it, and dialogs over all.
class Workspace {
public:
    explicit Workspace(Session& session);

    /// Width over height of the picture in a new window of this size at 100%.
    static double picture_aspect(int width, int height);

    void draw();

private:
    enum Side : std::uint8_t { left, right };
    struct Tab {
        const char* title;
        const char* glyph;
        Side side;
        std::unique_ptr<Panel> panel;
    };
    enum class Dialog : std::uint8_t { none, file, raw, preset, message };

    std::vector<Menu> menus();
    void select(std::size_t tab);
    void follow_scene();
    /// With no side, it holds the tabs of both.
    void draw_sidebar(std::optional<Side> side);
    static bool draw_tab(const Tab& tab, float width, bool selected, bool with_title);
    void draw_dialog();

    Session& session_;
    std::vector<Tab> tabs_;
    Tools tools_;
    std::array<std::size_t, 2> selected_{};  ///< For each side.
    Side last_used_ = left;
    bool shows_panels_ = true;
    std::uint64_t followed_epoch_ = 0;
    Dialog dialog_ = Dialog::none;
    FileDialog file_dialog_;
    RawDialog raw_dialog_;
    PresetDialog preset_dialog_;
    Looks looks_;
};

}  // namespace raylume::viewer
