#include "app/commands/picture.h"

#include <fmt/format.h>

#include <future>

#include "app/terminal.h"
#include "scene/error.h"

namespace raylume {

OpenedRenderer open_picture_renderer(const PictureOptions& options) { return options.crew->open(options); }

LoadedScene load_picture_scene(const PictureOptions& options, Progress& progress) {
    return options.crew->load(options, progress);
}

StartedPicture open_and_load(const PictureOptions& options, Progress& progress) {
    StartedPicture started;
    std::future<void> loading = std::async(std::launch::async, [&] {
        started.loaded = load_picture_scene(options, progress);
        started.scene_loaded = std::chrono::steady_clock::now();
    });
    try {
        started.opened = open_picture_renderer(options);
    } catch (...) {
        progress.cancel();
        throw;
    }
    started.device_open = std::chrono::steady_clock::now();
    loading.get();
    return started;
}

void naming_inputs(const PictureOptions& options, const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError&) {
        throw;
    } catch (const Error& error) {
        const std::vector<std::string> names(options.inputs.begin(), options.inputs.end());
        throw Error(fmt::format("{}: {}", fmt::join(names, ", "), error.what()));
    }
}

FrameReport draw_inputs(Renderer& renderer, const Scene& scene, const PictureOptions& options, Canvas& canvas,
                        Progress& progress) {
    FrameReport report;
    naming_inputs(options, [&] { report = renderer.draw(scene, options.draw, canvas, progress); });
    return report;
}

void tell_backend(const OpenedRenderer& opened, const DeviceRequest& request) {
    const DeviceInfo& device = opened.renderer->device_info();
    std::string why = request.backend == "auto" ? "the fastest that works" : "as asked";
    for (const std::string& reason : opened.passed_over) why += "; " + reason;
    tell(fmt::format("drawn by {} on {} ({})", device.backend, device.name, why));
}

}  // namespace raylume
