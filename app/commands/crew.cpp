#include "app/commands/crew.h"

#include "app/commands/picture.h"

namespace raylume {

Crew& Crew::alone() {
    static Crew crew;
    return crew;
}

OpenedRenderer Crew::open(const PictureOptions& options) {
    OpenedRenderer opened = open_renderer(options.device);
    if (options.kernel) opened.renderer->load_kernel(*options.kernel);
    return opened;
}

LoadedScene Crew::load(const PictureOptions& options, Progress& progress) {
    const double aspect = static_cast<double>(options.width) / options.height;
    return load_scene(options.inputs, {options.open, aspect, options.mode, options.adjustments}, progress);
}

Pixels Crew::draw_still(Renderer& renderer, const Scene& scene, PictureRequest request, OutputFormat format,
                        Progress& progress) {
    return draw_pixels(renderer, scene, request, format, progress);
}

void Crew::draw_movie(Renderer& renderer, const Movie& movie, const PictureRequest& request, OutputFormat /*format*/,
                      MovieFile* file, Progress& progress) {
    file->draw(renderer, movie, request, progress);
}

}  // namespace raylume
