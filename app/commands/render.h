#pragma once
#include "app/commands/picture.h"

namespace raylume {

struct RenderOptions {
    PictureOptions picture;
    std::filesystem::path output;
    std::optional<std::filesystem::path> save_scene;
    std::optional<std::filesystem::path> save_preset;
    bool annotated = true;

    bool movie = false;               ///< Of the keyframes, or without any of the time steps.
    bool time_steps = false;          ///< A movie of them, even if there are keyframes.
    std::optional<double> turntable;  ///< A movie of one turn in this many seconds.
    std::optional<double> frames_per_second;
    std::optional<double> time;  ///< One picture of this moment of the keyframes.
};

int run_render(const RenderOptions& options);

}  // namespace raylume
