#include "app/commands/render.h"

#include <future>

#include "app/terminal.h"
#include "io/png_writer.h"
#include "io/presets/presets.h"
#include "io/scene_file.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// A driver takes about as long to start as a scan does to load, so the two run side by side.
std::pair<OpenedRenderer, LoadedScene> open_and_load(const PictureOptions& options, Progress& progress) {
    std::future<LoadedScene> loading =
        std::async(std::launch::async, load_picture_scene, std::cref(options), std::ref(progress));
    OpenedRenderer opened;
    try {
        opened = open_picture_renderer(options);
    } catch (...) {
        progress.cancel();
        throw;
    }
    return {std::move(opened), loading.get()};
}

/// They have no names, and so go by their numbers.
void write_visible_looks(const Scene& scene, OutputFile& file) {
    std::vector<Preset> presets;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) presets.push_back(preset_of(layer, ""));
    }
    if (presets.empty()) throw FileError(file.path(), "there is no visible volume whose look could be saved");
    write_presets(presets, file);
}

}  // namespace

int run_render(const RenderOptions& options) {
    TerminalProgress progress;
    OutputFile picture_file(options.output);
    std::optional<OutputFile> scene_file;
    if (options.save_scene) scene_file.emplace(*options.save_scene);
    std::optional<OutputFile> preset_file;
    if (options.save_preset) preset_file.emplace(*options.save_preset);

    const PictureOptions& picture = options.picture;
    const auto [opened, loaded] = open_and_load(picture, progress);
    const std::unique_ptr<Canvas> canvas = opened.renderer->make_canvas(picture.width, picture.height);
    draw_inputs(*opened.renderer, loaded.scene, picture, *canvas, progress);
    progress.finish();

    // All files are complete before any replaces an older one.
    if (scene_file) write_scene(loaded.scene, *scene_file);
    if (preset_file) write_visible_looks(loaded.scene, *preset_file);
    write_png(canvas->read(), picture_file);
    progress.throw_if_cancelled();
    if (scene_file) scene_file->commit();
    if (preset_file) preset_file->commit();
    picture_file.commit();

    tell_warnings(loaded.warnings);
    tell_backend(opened, picture.device);
    return 0;
}

}  // namespace raylume
