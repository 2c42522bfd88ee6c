#pragma once
#include <filesystem>
#include <optional>
#include <vector>

#include "io/adjustments.h"
#include "render/device_info.h"
#include "render/draw_options.h"
#include "scene/scene.h"

namespace raylume {

struct ViewerOptions {
    std::vector<std::filesystem::path> inputs;  ///< With none, a built-in scene is shown.
    OpenOptions open;
    Adjustments adjustments;  ///< For `inputs`, not for what is opened later.
    DeviceRequest device;
    std::optional<Mode> mode;  ///< Replaces the mode of `inputs`.
    DrawOptions draw;
    std::optional<std::filesystem::path> kernel;  ///< A CUDA module to draw with, reloaded when the file changes.
    int width = 1280;                             ///< Of the window, before the interface's scale.
    int height = 720;
    std::optional<double> ui_scale;  ///< Replaces the screen's own scale: 2 is 200%.
    bool vsync = true;
    bool continuous = false;  ///< Draws without pause, even while nothing changes.
    bool verbose = false;     ///< Logs the time of each start-up stage, and each frame, to stderr.
    bool last_size = false;   ///< The size that the user last gave the window, if any, replaces `width` and `height`.
};

/// Shows the window until the user closes it, and returns the exit status. Call it on the main thread.
/// Throws Error if there can be no window, or if the back end that `device` names cannot run.
int run_viewer(const ViewerOptions& options);

}  // namespace raylume
