#include "app/viewer/output/exporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "api/output/movie_file.h"
#include "app/viewer/scene_edits.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

/// The keyframes hold views of their own.
Scene seen_as(Scene scene, std::optional<SlicePlane> slice) {
    scene.slices.shown = slice;
    for (Keyframe& keyframe : scene.animation.keyframes) {
        keyframe.scene = std::make_shared<Scene>(seen_as(*keyframe.scene, slice));
    }
    return scene;
}

}  // namespace

PictureRequest picture_as_shown(const Session& session) {
    PictureRequest request{session.goal.width, session.goal.height, session.draw};
    request.draw.detail = Detail::full;
    request.draw.samples = session.draw.heat_map ? 1 : session.goal.rays_at_rest;
    return request;
}

void write_picture(Session& session, const Scene& scene, const PictureRequest& request, const fs::path& path) {
    const auto write = [&session, scene, request, path](Painter& painter, Progress& progress) {
        OutputFile file(path);
        write_pixels(draw_pixels(painter.renderer(), scene, request, output_format_of(path), progress), file, progress);
        file.commit();
        return [&session, path] { session.set_status(fmt::format("Saved {}", short_name(path))); };
    };
    // Like a movie, a picture of a volume in bricks could keep the program from ending for hours.
    const bool has_bricks = session.frame() && session.frame()->report.bricks.layers > 0;
    session.run_task("Cannot save the picture", write, has_bricks ? AtExit::give_up : AtExit::finish);
}

glm::ivec2 Exporter::size() const { return settings.window_size ? window_size_ : settings.size; }

Scene Exporter::scene() const {
    return settings.view_as_shown ? session_.document.scene : seen_as(session_.document.scene, settings.slice);
}

PictureRequest Exporter::request() const {
    PictureRequest request = picture_as_shown(session_);
    request.width = size().x;
    request.height = size().y;
    request.draw.samples = static_cast<int>(settings.rays);
    request.draw.transparent = settings.transparent;
    request.annotated = settings.annotated;
    return request;
}

void Exporter::ask_for_picture() {
    ask_where_to_save(session_.document, dialog_, "Export a picture", "",
                      settings.picture_format == OutputFormat::exr ? ".exr" : ".png",
                      [this](const fs::path& path) { write_picture(session_, scene(), request(), path); });
}

void Exporter::ask_for_movie(Motion motion) {
    const bool numbered = settings.movie_format != OutputFormat::mp4;
    ask_where_to_save(session_.document, dialog_, numbered ? "Export numbered pictures" : "Export a movie",
                      numbered ? "_0000" : "", numbered ? ".png" : ".mp4",
                      [this, motion](const fs::path& path) { write_movie(path, motion); });
}

void Exporter::write_movie(const fs::path& path, Motion motion) {
    constexpr const char* failure = "Cannot save the movie";
    const auto movie = std::make_shared<const Movie>(Movie{scene(), motion, settings.turn_seconds});
    const bool numbered = output_format_of(path) != OutputFormat::mp4;
    // The dialog has warned only of the name that was typed.
    const fs::path first = numbered ? numbered_path(path, 0, movie->frame_count()) : path;
    if (std::error_code unknown; first != path && fs::exists(first, unknown)) {
        session_.tell(failure,
                      fmt::format("{} exists already. Choose that name to replace it and the pictures after it.",
                                  first.string()));
        return;
    }
    PictureRequest asked = request();
    asked.draw.transparent &= numbered;
    const std::string done = numbered ? fmt::format("Saved {} and {} more", short_name(first), movie->frame_count() - 1)
                                      : fmt::format("Saved {}", short_name(path));
    session_.run_task(failure, [&session = session_, movie, asked, path, done](Painter& painter, Progress& progress) {
        MovieFile file(path);
        file.draw(painter.renderer(), *movie, asked, progress);
        return [&session, done, warnings = file.commit()] {
            session.document.notes.insert(session.document.notes.end(), warnings.begin(), warnings.end());
            session.set_status(done);
        };
    });
}

void Exporter::add_actions(Menu& file_menu) {
    if (session_.goal.width > 0) window_size_ = {session_.goal.width, session_.goal.height};
    auto place = std::ranges::find_if(
        file_menu.actions, [](const Action& action) { return action.shortcut.key == 'E' && action.shortcut.control; });
    if (place != file_menu.actions.end()) ++place;
    file_menu.actions.insert(place, {{"Export picture…", {'E', true, true}, [this] { ask_for_picture(); }},
                                     {"Export turntable…", {'T', true}, [this] { ask_for_movie(Motion::turntable); }}});
}

}  // namespace raylume::viewer
