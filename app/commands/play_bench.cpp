#include "app/commands/play_bench.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/terminal.h"
#include "io/json_text.h"
#include "render/stopwatch.h"
#include "scene/byte_units.h"
#include "scene/error.h"
#include "scene/time_steps.h"

namespace raylume {
namespace {

struct Pace {
    double frames_per_second = 0;
    double slowest_ms = 0;
};

/// Shows the next `steps` time steps, one straight after the other.
Pace play(Scene& scene, std::int64_t steps, const auto& draw) {
    Pace pace;
    double total_ms = 0;
    for (std::int64_t i = 0; i < steps; ++i) {
        set_time_step(scene, (time_step(scene) + 1) % time_step_count(scene));
        const double frame_ms = milliseconds_of(draw);
        total_ms += frame_ms;
        pace.slowest_ms = std::max(pace.slowest_ms, frame_ms);
    }
    pace.frames_per_second = 1000 * static_cast<double>(steps) / total_ms;
    return pace;
}

}  // namespace

int run_play_bench(const BenchOptions& options) {
    TerminalProgress progress;
    const PictureOptions& picture = options.picture;
    const OpenedRenderer opened = open_picture_renderer(picture);
    Renderer& renderer = *opened.renderer;
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(picture.width, picture.height);

    LoadedScene loaded;
    const auto draw = [&] { draw_inputs(renderer, loaded.scene, picture, *canvas, progress); };
    const double load_ms = milliseconds_of([&] {
        loaded = load_picture_scene(picture, progress);
        if (time_step_count(loaded.scene) < 2) {
            throw FileError(picture.inputs.front(), "has only one time step, so there is nothing to play");
        }
        draw();
    });
    progress.finish();

    const std::int64_t steps = time_step_count(loaded.scene);
    const Pace first = play(loaded.scene, steps - 1, draw);
    const Pace second = play(loaded.scene, steps, draw);
    const Json figures{{"backend", renderer.device_info().backend},
                       {"device", renderer.device_info().name},
                       {"size", {picture.width, picture.height}},
                       {"frames", steps},
                       {"load_ms", load_ms},
                       {"first_pass_fps", first.frames_per_second},
                       {"first_pass_max_ms", first.slowest_ms},
                       {"second_pass_fps", second.frames_per_second},
                       {"second_pass_max_ms", second.slowest_ms},
                       {"device_memory_mib", in_mebibytes(renderer.memory_use().ours)}};
    print_result(options.json ? json_text(figures) : figures_table(figures));
    tell_warnings(loaded.warnings);
    tell_warnings(renderer.take_notes());
    tell_backend(opened, picture.device);
    return 0;
}

}  // namespace raylume
