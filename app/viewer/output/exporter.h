#pragma once
#include <memory>
#include <vector>

#include "api/output/picture.h"
#include "app/viewer/menus.h"
#include "scene/animation.h"

namespace raylume::viewer {

struct ExportSettings {
    glm::ivec2 size{1920, 1080};
    bool window_size = false;  ///< The size of the picture in the window stands in for `size`.
    bool view_as_shown = true;
    std::optional<SlicePlane> slice;                 ///< Otherwise this slice, or the 3D view.
    std::int64_t rays = PictureGoal().rays_at_rest;  ///< For each pixel, outside path mode.
    bool transparent = false;
    bool annotated = true;
    OutputFormat picture_format = OutputFormat::png;
    OutputFormat movie_format = OutputFormat::mp4;
    Motion motion = Motion::turntable;
    double turn_seconds = 6;
};

/// Asks where pictures and movies go, and has the drawing thread make them.
class Exporter {
public:
    Exporter(Session& session, FileDialog& dialog) : session_(session), dialog_(dialog) {}
    Exporter(const Exporter&) = delete;
    Exporter& operator=(const Exporter&) = delete;

    ExportSettings settings;

    [[nodiscard]] glm::ivec2 size() const;
    void ask_for_picture();
    void ask_for_movie(Motion motion);

    /// Puts its items into the File menu, after the one that saves the window's picture.
    void add_actions(Menu& file_menu);

private:
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] PictureRequest request() const;
    void write_movie(const std::filesystem::path& path, Motion motion);

    Session& session_;
    FileDialog& dialog_;
    glm::ivec2 window_size_{1};  ///< Of the last frame: the session has none while panels are drawn.
};

/// The window's picture once it is at rest, from each volume's own voxels.
PictureRequest picture_as_shown(const Session& session);

/// Draws and writes it between frames, and tells the user how that went.
void write_picture(Session& session, const Scene& scene, const PictureRequest& request,
                   const std::filesystem::path& path);

}  // namespace raylume::viewer
