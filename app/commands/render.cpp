#include "app/commands/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "api/output/movie_file.h"
#include "app/command_line.h"
#include "app/terminal.h"
#include "io/presets/presets.h"
#include "io/scene_file.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// They have no names, and so go by their numbers.
void write_visible_looks(const Scene& scene, OutputFile& file) {
    std::vector<Preset> presets;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) presets.push_back(preset_of(layer, ""));
    }
    if (presets.empty()) throw FileError(file.path(), "there is no visible volume whose look could be saved");
    write_presets(presets, file);
}

bool makes_movie(const RenderOptions& options) {
    return options.movie || options.time_steps || options.turntable ||
           output_format_of(options.output) == OutputFormat::mp4;
}

void check_usage(const RenderOptions& options) {
    if (options.turntable && options.time_steps) throw UsageError("--turntable and --time-steps are different movies");
    if (options.time && makes_movie(options) && !options.turntable && !options.time_steps) {
        throw UsageError("--time picks one moment of the keyframes, so it does not go with a movie of them");
    }
    if (options.frames_per_second && !makes_movie(options)) {
        throw UsageError("--fps is for a movie: add --movie or --turntable SECONDS");
    }
    if (options.picture.draw.transparent && output_format_of(options.output) == OutputFormat::mp4) {
        throw UsageError("--transparent: an MP4 cannot be transparent, but numbered PNGs can");
    }
}

Scene moment_of(const Scene& scene, const RenderOptions& options) {
    if (!options.time) return scene;
    if (scene.animation.keyframes.empty()) throw Error("--time needs keyframes, and there are none");
    return scene_at(scene, *options.time);
}

Movie movie_of(const Scene& scene, const RenderOptions& options) {
    if (options.turntable) return {scene, Motion::turntable, *options.turntable};
    const bool keyed = !options.time_steps && scene.animation.keyframes.size() > 1;
    Movie movie{scene, keyed ? Motion::keyframes : Motion::time_steps};
    if (movie.frame_count() < 2) {
        throw Error(fmt::format("there are no {}time steps to make a movie of: try --turntable SECONDS",
                                options.time_steps ? "" : "keyframes or "));
    }
    return movie;
}

}  // namespace

int run_render(const RenderOptions& options) {
    check_usage(options);
    TerminalProgress progress;
    std::optional<MovieFile> movie_file;
    std::optional<OutputFile> picture_file;
    std::optional<OutputFile> scene_file;
    std::optional<OutputFile> preset_file;
    Crew& crew = *options.picture.crew;
    if (crew.leads()) {
        if (makes_movie(options)) {
            movie_file.emplace(options.output);
        } else {
            picture_file.emplace(options.output);
        }
        if (options.save_scene) scene_file.emplace(*options.save_scene);
        if (options.save_preset) preset_file.emplace(*options.save_preset);
    }

    const PictureOptions& picture = options.picture;
    StartedPicture started = open_and_load(picture, progress);
    Renderer& renderer = *started.opened.renderer;
    LoadedScene& loaded = started.loaded;
    if (options.frames_per_second) loaded.scene.animation.frames_per_second = *options.frames_per_second;

    // All files are complete before any replaces an older one.
    if (scene_file) write_scene(loaded.scene, *scene_file);
    if (preset_file) write_visible_looks(loaded.scene, *preset_file);
    const PictureRequest request{picture.width, picture.height, picture.draw, picture.asked_samples, options.annotated};
    naming_inputs(picture, [&] {
        const Scene scene = moment_of(loaded.scene, options);
        const OutputFormat format = output_format_of(options.output);
        if (makes_movie(options)) {
            MovieFile* const file = movie_file ? &*movie_file : nullptr;
            return crew.draw_movie(renderer, movie_of(scene, options), request, format, file, progress);
        }
        const Pixels pixels = crew.draw_still(renderer, scene, request, format, progress);
        if (picture_file) write_pixels(pixels, *picture_file, progress);
    });
    progress.finish();
    if (scene_file) scene_file->commit();
    if (preset_file) preset_file->commit();
    if (picture_file) picture_file->commit();
    if (movie_file) std::ranges::move(movie_file->commit(), std::back_inserter(loaded.warnings));

    tell_warnings(loaded.warnings);
    tell_warnings(renderer.take_notes());
    tell_backend(started.opened, picture.device);
    return 0;
}

}  // namespace raylume
