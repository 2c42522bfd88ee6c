#include "app/viewer/playback.h"

#include "scene/time_steps.h"

namespace raylume::viewer {

void Playback::play_or_pause(Scene& scene) {
    playing_ = !playing_ && time_step_count(scene) > 1;
    stepped_at_.reset();
    if (playing_ && time_step(scene) == time_step_count(scene) - 1) set_time_step(scene, 0);
}

void Playback::step(Scene& scene, std::int64_t by) {
    pause();
    const std::int64_t count = time_step_count(scene);
    const std::int64_t wanted = time_step(scene) + by;
    set_time_step(scene, loops ? (wanted % count + count) % count : wanted);
}

std::optional<double> Playback::advance(Scene& scene, double now_seconds, bool is_shown) {
    const std::int64_t count = time_step_count(scene);
    const std::int64_t next = time_step(scene) + 1;
    if (count < 2 || (next == count && !loops)) pause();
    if (!playing_ || !is_shown) return std::nullopt;

    if (!stepped_at_) stepped_at_ = now_seconds;
    const double due = *stepped_at_ + 1 / rate;
    if (now_seconds < due) return due - now_seconds;
    // A little lateness is made up, so that the rate holds; after a stall there is no rush.
    stepped_at_ = now_seconds - due < 1 / rate ? due : now_seconds;
    set_time_step(scene, next % count);
    return *stepped_at_ + 1 / rate - now_seconds;
}

}  // namespace raylume::viewer
