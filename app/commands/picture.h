#pragma once
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "api/backends.h"
#include "app/commands/crew.h"
#include "io/load_scene.h"

namespace raylume {

/// What the commands that draw without a window have in common.
struct PictureOptions {
    std::vector<std::filesystem::path> inputs;
    OpenOptions open;
    Adjustments adjustments;
    DeviceRequest device;
    std::optional<Mode> mode;
    DrawOptions draw;
    std::optional<std::filesystem::path> kernel;  ///< A CUDA module to draw with.
    int width = 1024;
    int height = 1024;
    std::optional<int> asked_samples;  ///< Set with draw.samples, when that is not just the default.
    Crew* crew = &Crew::alone();
};

/// With a kernel that cannot be used it throws: a script must not get another picture than it asked for.
OpenedRenderer open_picture_renderer(const PictureOptions& options);

LoadedScene load_picture_scene(const PictureOptions& options, Progress& progress);

struct StartedPicture {
    OpenedRenderer opened;
    LoadedScene loaded;
    std::chrono::steady_clock::time_point device_open;
    std::chrono::steady_clock::time_point scene_loaded;
};

/// A driver takes about as long to start as a scan does to load, so the two run side by side.
StartedPicture open_and_load(const PictureOptions& options, Progress& progress);

/// If the work fails with a message that names no file, the inputs are named.
void naming_inputs(const PictureOptions& options, const std::function<void()>& work);

/// Draws a frame. If that fails, the message names the inputs.
FrameReport draw_inputs(Renderer& renderer, const Scene& scene, const PictureOptions& options, Canvas& canvas,
                        Progress& progress);

/// Says on stderr which back end was taken, and why.
void tell_backend(const OpenedRenderer& opened, const DeviceRequest& request);

}  // namespace raylume
