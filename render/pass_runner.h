#pragma once
#include <algorithm>
#include <glm/vec2.hpp>
#include <utility>

#include "render/device.h"
#include "scene/progress.h"

namespace raylume {

/// Runs passes with the layers, spheres and stores of a launch, each in bands that a display's watchdog allows.
class PassRunner {
public:
    PassRunner(Device& device, Launch launch, Canvas& canvas, Progress& progress)
        : device_(device), launch_(std::move(launch)), canvas_(canvas), progress_(progress) {
        launch_.counting = false;
    }

    /// Its own copy, to tell the passes things through.
    [[nodiscard]] rays::Frame& frame() { return launch_.frame; }

    /// `fetches` is about the most that one of the `size.x` by `size.y` threads makes. Throws Cancelled.
    void run(int program, const glm::ivec2& size, double fetches) {
        launch_.bricked = false;
        run_rows(program, size, 0, size.y, fetches);
    }

    /// Likewise for a pass that reads layers in bricks, over the threads from `first` up to `end`.
    void run_in_bricks(int program, const glm::ivec2& size, const glm::ivec2& first, const glm::ivec2& end,
                       double fetches) {
        launch_.bricked = true;
        launch_.frame.first_column = first.x;
        launch_.frame.end_column = end.x;
        run_rows(program, size, first.y, end.y, fetches);
    }

    [[nodiscard]] double kernel_ms() const { return kernel_ms_; }

private:
    void run_rows(int program, const glm::ivec2& size, int top, int bottom, double fetches) {
        rays::Frame& frame = launch_.frame;
        launch_.program = program;
        frame.width = size.x;
        frame.height = size.y;
        constexpr double most_rows = 1 << 17;
        const int band =
            static_cast<int>(std::clamp(device_.fetches_per_launch() / (fetches * size.x), 1.0, most_rows));
        for (frame.first_row = top; frame.first_row < bottom; frame.first_row += band) {
            progress_.throw_if_cancelled();
            frame.end_row = std::min(frame.first_row + band, bottom);
            kernel_ms_ += device_.cast(launch_, canvas_).kernel_ms;
        }
    }

    Device& device_;
    Launch launch_;
    Canvas& canvas_;
    Progress& progress_;
    double kernel_ms_ = 0;
};

}  // namespace raylume
