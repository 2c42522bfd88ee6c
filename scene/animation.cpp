#include "scene/animation.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "scene/blend.h"
#include "scene/camera_path.h"
#include "scene/time_steps.h"

namespace raylume {
namespace {

std::size_t insert_keyframe(std::vector<Keyframe>& keyframes, Keyframe keyframe) {
    const auto after = std::ranges::upper_bound(keyframes, keyframe.seconds, {}, &Keyframe::seconds);
    const auto index = static_cast<std::size_t>(after - keyframes.begin());
    keyframes.insert(after, std::move(keyframe));
    return index;
}

Scene look_at(const std::vector<Keyframe>& keyframes, double seconds) {
    const auto after = std::ranges::upper_bound(keyframes, seconds, {}, &Keyframe::seconds);
    if (after == keyframes.begin()) return *after->scene;
    const Keyframe& last = *(after - 1);
    if (after == keyframes.end() || last.seconds == seconds) return *last.scene;
    return blended(*last.scene, *after->scene, (seconds - last.seconds) / (after->seconds - last.seconds));
}

/// A title or a scale bar is mostly added once the keyframes are set.
template <typename... Parts>
void keep_unanimated(const Scene& scene, Annotations& annotations, Parts Annotations::*... parts) {
    const std::vector<Keyframe>& keyframes = scene.animation.keyframes;
    const auto keep = [&](auto part) {
        const auto differs = [&](const Keyframe& keyframe) {
            return keyframe.scene->annotations.*part != keyframes[0].scene->annotations.*part;
        };
        if (std::ranges::none_of(keyframes, differs)) annotations.*part = scene.annotations.*part;
    };
    (keep(parts), ...);
}

/// About the camera's up, or the picture's if the camera looks nearly along that.
Camera turned(const Camera& camera, double share) {
    const glm::dvec3 upwards(camera.inverse_view()[1]);
    const bool is_steep = glm::dot(glm::normalize(camera.up), upwards) < 0.2;
    return orbited(camera, is_steep ? upwards : camera.up, 2 * std::numbers::pi * share);
}

}  // namespace

std::size_t set_keyframe(Scene& scene, double seconds) {
    auto moment = std::make_shared<Scene>(scene);
    moment->animation = {};
    std::erase_if(scene.animation.keyframes, [&](const Keyframe& keyframe) { return keyframe.seconds == seconds; });
    return insert_keyframe(scene.animation.keyframes, {seconds, std::move(moment)});
}

std::size_t move_keyframe(Animation& animation, std::size_t index, double seconds) {
    Keyframe moved{seconds, animation.keyframes.at(index).scene};
    animation.keyframes.erase(animation.keyframes.begin() + static_cast<std::ptrdiff_t>(index));
    return insert_keyframe(animation.keyframes, std::move(moved));
}

Scene scene_at(const Scene& scene, double seconds) {
    const std::vector<Keyframe>& keyframes = scene.animation.keyframes;
    if (keyframes.empty()) return scene;
    std::vector<TimedCamera> stops;
    stops.reserve(keyframes.size());
    for (const Keyframe& keyframe : keyframes) stops.push_back({keyframe.seconds, keyframe.scene->camera});

    Scene moment = look_at(keyframes, seconds);
    moment.camera = camera_on_path(stops, seconds);
    moment.animation = scene.animation;
    moment.path.samples = scene.path.samples;
    moment.slices.beside = scene.slices.beside;
    keep_unanimated(scene, moment.annotations, &Annotations::scale_bar, &Annotations::colour_bar, &Annotations::letters,
                    &Annotations::rulers, &Annotations::captions);
    return moment;
}

std::int64_t frame_count(const Scene& scene, Motion motion, double turn_seconds) {
    const auto& [keyframes, rate] = scene.animation;
    if (motion == Motion::turntable) return std::max(2LL, std::llround(turn_seconds * rate));
    if (motion == Motion::keyframes) {
        const double seconds = keyframes.empty() ? 0 : keyframes.back().seconds - keyframes.front().seconds;
        return static_cast<std::int64_t>(std::ceil(seconds * rate - 1e-6)) + 1;
    }
    return time_step_count(scene);
}

Scene Movie::frame(std::int64_t index) const {
    const auto& [keyframes, rate] = scene.animation;
    if (motion == Motion::keyframes && !keyframes.empty()) {
        // Rounding must not keep the last frame from what switches at the last keyframe.
        const bool is_last = index + 1 >= frame_count();
        return scene_at(
            scene, is_last ? keyframes.back().seconds : keyframes.front().seconds + static_cast<double>(index) / rate);
    }
    Scene moment = scene;
    if (motion == Motion::turntable) {
        moment.slices.shown.reset();
        moment.camera = turned(scene.camera, static_cast<double>(index) / static_cast<double>(frame_count()));
    } else if (motion == Motion::time_steps) {
        set_time_step(moment, index);
    }
    return moment;
}

}  // namespace raylume
