#pragma once
// Scenes that change with time.
#include <cstdint>

#include "scene/scene.h"

namespace raylume {

inline constexpr std::size_t most_keyframes = 256;
inline constexpr double longest_movie_seconds = 3600;
inline constexpr double least_frames_per_second = 0.1;
inline constexpr double most_frames_per_second = 240;

/// Puts the scene as it is into its own keyframes, in place of any at that time. Returns the new one's index.
std::size_t set_keyframe(Scene& scene, double seconds);

/// Returns its new index.
std::size_t move_keyframe(Animation& animation, std::size_t index, double seconds);

/// What the keyframes show at a time, with the scene's own animation. It also keeps the scene's number of samples, the
/// views beside the picture, and each kind of annotation in which the keyframes do not differ.
Scene scene_at(const Scene& scene, double seconds);

enum class Motion : std::uint8_t { turntable, keyframes, time_steps };

/// Below 2 if the scene has nothing that would move.
std::int64_t frame_count(const Scene& scene, Motion motion, double turn_seconds);

/// A scene as a row of pictures, at its animation's frames a second.
struct Movie {
    Scene scene;
    Motion motion = Motion::turntable;
    double turn_seconds = 6;

    [[nodiscard]] std::int64_t frame_count() const { return raylume::frame_count(scene, motion, turn_seconds); }

    /// A turntable's last frame is one step short of its first, so that it loops.
    [[nodiscard]] Scene frame(std::int64_t index) const;
};

}  // namespace raylume
