#pragma once
#include <optional>

#include "scene/scene.h"

namespace raylume::viewer {

/// Moves a scene through its time steps. It skips none: where drawing is slow, so is the playback.
class Playback {
public:
    static constexpr double least_rate = 0.1;
    static constexpr double greatest_rate = 240;

    double rate = 10;  ///< Time steps a second.
    bool loops = true;

    [[nodiscard]] bool playing() const { return playing_; }
    /// From the last step it starts again at the first.
    void play_or_pause(Scene& scene);
    void pause() { playing_ = false; }
    /// Pauses, and moves by so many steps.
    void step(Scene& scene, std::int64_t by);

    /// Moves on if it is time, and the present step `is_shown`. Returns the seconds until it should be called again,
    /// unless it waits for a picture or is paused.
    std::optional<double> advance(Scene& scene, double now_seconds, bool is_shown);

private:
    bool playing_ = false;
    std::optional<double> stepped_at_;
};

}  // namespace raylume::viewer
