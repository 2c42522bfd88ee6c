#include "app/commands/stream_bench.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <nlohmann/json.hpp>
#include <numbers>
#include <thread>

#include "app/terminal.h"
#include "io/png_writer.h"
#include "render/stopwatch.h"
#include "scene/byte_units.h"

namespace raylume {
namespace {

constexpr std::chrono::microseconds screen_period(16'667);
constexpr double resting_patience_ms = 50;

/// Until now the process has only loaded its libraries, on one core.
const Clock::time_point process_start =
    Clock::now() - std::chrono::microseconds(std::clock() * 1'000'000 / CLOCKS_PER_SEC);

/// Draws frames on one canvas, and keeps count of the bricks and the memory that they take.
class Stream {
public:
    Stream(Renderer& renderer, PictureOptions options, Progress& progress)
        : renderer_(renderer),
          options_(std::move(options)),
          progress_(progress),
          used_before_(renderer.memory_use().used),
          canvas_(renderer.make_canvas(options_.width, options_.height)) {}

    struct Frame {
        FrameReport report;
        double wall_ms = 0;
    };

    Frame draw(const Scene& scene, std::optional<double> patience_ms) {
        progress_.throw_if_cancelled();
        options_.draw.patience_ms = patience_ms;
        const Clock::time_point start = Clock::now();
        Frame frame{draw_inputs(renderer_, scene, options_, *canvas_, progress_), milliseconds_since(start)};
        loaded_ += frame.report.bricks.loaded;
        const MemoryUse use = renderer_.memory_use();
        most_.ours = std::max(most_.ours, use.ours);
        most_.used = std::max(most_.used, use.used);
        return frame;
    }

    /// Until the picture is more than a background.
    void draw_first(const Scene& scene) {
        BrickReport bricks = draw(scene, 0).report.bricks;
        while (bricks.held == 0 && bricks.coming > 0) bricks = draw(scene, 1).report.bricks;
    }

    /// Until it has all the detail that the view wants.
    BrickReport draw_at_rest(const Scene& scene) {
        BrickReport bricks;
        do {
            bricks = draw(scene, resting_patience_ms).report.bricks;
        } while (bricks.coming > 0 && !bricks.overflows);
        return bricks.overflows ? draw(scene, std::nullopt).report.bricks : bricks;
    }

    [[nodiscard]] Image picture() const { return canvas_->read(); }
    [[nodiscard]] std::int64_t bricks_loaded() const { return loaded_; }
    [[nodiscard]] double most_mib() const { return in_mebibytes(most_.ours); }

    /// Null where the driver does not say.
    [[nodiscard]] Json driver_growth_mib() const {
        if (used_before_ == 0) return {};
        return in_mebibytes(most_.used) - in_mebibytes(used_before_);
    }

private:
    Renderer& renderer_;
    PictureOptions options_;
    Progress& progress_;
    std::uint64_t used_before_;
    std::unique_ptr<Canvas> canvas_;
    std::int64_t loaded_ = 0;
    MemoryUse most_;
};

struct Turn {
    std::vector<double> wall_ms;
    std::vector<double> kernel_ms;
    std::vector<double> levels;
};

/// It ends where it began.
Turn turn(Stream& stream, Scene scene, int frames) {
    const Camera start = scene.camera;
    Turn times;
    for (int number = 1; number <= frames; ++number) {
        const Clock::time_point next_due = Clock::now() + screen_period;
        scene.camera = orbited(start, {0, 0, 1}, 2 * std::numbers::pi * number / frames);
        const Stream::Frame frame = stream.draw(scene, 0);
        times.wall_ms.push_back(frame.wall_ms);
        times.kernel_ms.push_back(frame.report.kernel_ms);
        times.levels.push_back(frame.report.bricks.level);
        std::this_thread::sleep_until(next_due);
    }
    return times;
}

}  // namespace

int run_stream_bench(const BenchOptions& options) {
    TerminalProgress progress;
    std::optional<OutputFile> picture_file;
    if (options.output) picture_file.emplace(*options.output);
    const PictureOptions& picture = options.picture;

    const StartedPicture started = open_and_load(picture, progress);
    Renderer& renderer = *started.opened.renderer;
    const Scene& scene = started.loaded.scene;
    Stream stream(renderer, picture, progress);
    stream.draw_first(scene);
    const double first_picture_ms = milliseconds_since(process_start);
    const double from_device_ms = milliseconds_since(started.device_open);
    progress.finish();

    const Turn times = turn(stream, scene, options.frames);
    const Clock::time_point stop = Clock::now();
    const BrickReport rest = stream.draw_at_rest(scene);
    const double full_detail_ms = milliseconds_since(stop);

    const Json figures{{"backend", renderer.device_info().backend},
                       {"device", renderer.device_info().name},
                       {"size", {picture.width, picture.height}},
                       {"frames", options.frames},
                       {"scene_ms", Milliseconds(started.scene_loaded - process_start).count()},
                       {"first_picture_ms", first_picture_ms},
                       {"first_picture_from_device_ms", from_device_ms},
                       {"median_ms", median(times.wall_ms)},
                       {"max_ms", std::ranges::max(times.wall_ms)},
                       {"kernel_ms", median(times.kernel_ms)},
                       {"turning_level", static_cast<int>(median(times.levels))},
                       {"full_detail_ms", full_detail_ms},
                       {"level", rest.level},
                       {"parts", rest.parts},
                       {"bricked_layers", rest.layers},
                       {"bricks_loaded", stream.bricks_loaded()},
                       {"device_memory_mib", stream.most_mib()},
                       {"driver_growth_mib", stream.driver_growth_mib()},
                       {"peak_host_mib", peak_host_mib()}};
    if (picture_file) {
        write_png(stream.picture(), *picture_file);
        picture_file->commit();
    }
    print_result(options.json ? json_text(figures) : figures_table(figures));
    tell_warnings(started.loaded.warnings);
    tell_warnings(renderer.take_notes());
    tell_backend(started.opened, picture.device);
    return 0;
}

}  // namespace raylume
