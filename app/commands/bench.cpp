#include "app/commands/bench.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <numbers>

#include "app/commands/memory_table.h"
#include "app/terminal.h"
#include "io/json_text.h"
#include "io/png_writer.h"
#include "render/memory_modes.h"
#include "render/stopwatch.h"
#include "scene/byte_units.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr int warm_up_frames = 2;
constexpr int transfer_edits = 5;

/// Moves the points a little and thins them, as a drag in the editor does, so that what is empty changes too.
Scene with_edited_transfer(Scene scene, int edit) {
    for (Layer& layer : scene.volumes) {
        std::vector<TransferPoint>& points = layer.transfer.points;
        if (points.empty()) continue;
        const double span = layer.kind == VolumeKind::labels ? 0 : points.back().value - points.front().value;
        for (TransferPoint& point : points) {
            point.value += 0.002 * edit * span;
            point.opacity *= 1 - 0.01 * edit;
        }
    }
    return scene;
}

/// Draws every frame of a run on one canvas.
class Bench {
public:
    Bench(Renderer& renderer, const PictureOptions& options, Progress& progress)
        : renderer_(renderer),
          options_(options),
          progress_(progress),
          canvas_(renderer.make_canvas(options.width, options.height)) {}

    struct Turn {
        std::vector<double> wall_ms;
        std::vector<double> kernel_ms;
        Image first_frame;
    };

    FrameReport draw(const Scene& scene) {
        progress_.throw_if_cancelled();
        return draw_inputs(renderer_, scene, options_, *canvas_, progress_);
    }

    Turn turn(Scene scene, int frames) {
        const Camera start = scene.camera;
        Turn times;
        for (int frame = -warm_up_frames; frame < frames; ++frame) {
            scene.camera = frame == 0 ? start : orbited(start, {0, 0, 1}, 2 * std::numbers::pi * frame / frames);
            const Clock::time_point began = Clock::now();
            const FrameReport report = draw(scene);
            const double wall_ms = milliseconds_since(began);
            if (frame < 0) continue;
            times.wall_ms.push_back(wall_ms);
            times.kernel_ms.push_back(report.kernel_ms);
            if (frame == 0) times.first_frame = canvas_->read();
        }
        return times;
    }

    double transfer_edit_ms(const Scene& scene) {
        std::vector<double> times;
        for (int edit = 1; edit <= transfer_edits; ++edit) {
            const Scene edited = with_edited_transfer(scene, edit);
            const Clock::time_point start = Clock::now();
            draw(edited);
            times.push_back(milliseconds_since(start));
        }
        return median(times);
    }

    std::uint64_t fetches(const Scene& scene) {
        PictureOptions counting = options_;
        counting.draw.count_fetches = true;
        return draw_inputs(renderer_, scene, counting, *canvas_, progress_).fetches;
    }

private:
    Renderer& renderer_;
    const PictureOptions& options_;
    Progress& progress_;
    std::unique_ptr<Canvas> canvas_;
};

}  // namespace

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double peak_host_mib() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;  // Counted in KiB.
}

std::string figures_table(const Json& figures) {
    std::string text;
    for (const auto& [key, value] : figures.items()) {
        if (value.is_null()) continue;
        const std::string plain = value.is_string() ? value.get<std::string>() : value.dump();
        text += table_row(key, value.is_number_float() ? fmt::format("{:.3f}", value.get<double>()) : plain);
    }
    return text;
}

int run_bench(const BenchOptions& options) {
    TerminalProgress progress;
    std::optional<OutputFile> picture_file;
    if (options.output && options.picture.crew->leads()) picture_file.emplace(*options.output);
    const PictureOptions& picture = options.picture;

    // The device opens before the load starts, so that neither time hides in the other.
    const Clock::time_point opening = Clock::now();
    const OpenedRenderer opened = open_picture_renderer(picture);
    const double device_start_ms = milliseconds_since(opening);
    Renderer& renderer = *opened.renderer;

    const Clock::time_point loading = Clock::now();
    const LoadedScene loaded = load_picture_scene(picture, progress);
    const Scene& scene = loaded.scene;
    if (options.compare_memories && scene.spheres.empty()) {
        throw FileError(picture.inputs.front(), "has no spheres, so --memory all has nothing to compare");
    }
    Bench bench(renderer, picture, progress);
    const FrameReport first = bench.draw(scene);
    const double load_ms = milliseconds_since(loading);
    progress.finish();

    const Bench::Turn turn = bench.turn(scene, options.frames);
    const double device_bytes = picture.crew->greatest(static_cast<double>(renderer.memory_use().ours));
    const double host_mib = picture.crew->greatest(peak_host_mib());
    const Json edit_ms = scene.volumes.empty() ? Json() : Json(bench.transfer_edit_ms(scene));
    Json figures{{"backend", renderer.device_info().backend},
                 {"device", renderer.device_info().name},
                 {"size", {picture.width, picture.height}},
                 {"frames", options.frames},
                 {"median_ms", median(turn.wall_ms)},
                 {"max_ms", std::ranges::max(turn.wall_ms)},
                 {"kernel_ms", median(turn.kernel_ms)},
                 {"load_ms", load_ms},
                 {"device_start_ms", device_start_ms},
                 {"transfer_edit_ms", edit_ms},
                 {"fetches", bench.fetches(scene)},
                 {"device_memory_mib", device_bytes / mebibyte},
                 {"peak_host_mib", host_mib}};
    if (first.bricks.layers > 0) {
        figures["bricked_layers"] = first.bricks.layers;
        figures["parts"] = first.bricks.parts;
    }
    if (!scene.spheres.empty()) {
        figures["memory"] = memory_name(first.memory);
        figures["upload_ms"] = first.upload_ms;
        figures["build_ms"] = first.build_ms;
    }
    if (picture.crew->size() > 1) figures["ranks"] = picture.crew->size();
    std::string table = figures_table(figures);
    if (options.compare_memories) {
        const std::vector<MemoryTiming> timings =
            compare_memories(renderer, scene, picture.draw, {picture.width, picture.height, options.frames}, progress);
        figures["memory_modes"] = memory_json(timings);
        table += memory_table(timings);
    }
    if (picture_file) {
        write_png(turn.first_frame, *picture_file);
        picture_file->commit();
    }
    print_result(options.json ? json_text(figures) : table);
    tell_warnings(loaded.warnings);
    tell_warnings(renderer.take_notes());
    tell_backend(opened, picture.device);
    return 0;
}

}  // namespace raylume
