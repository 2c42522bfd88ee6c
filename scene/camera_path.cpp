#include "scene/camera_path.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <optional>
#include <vector>

namespace raylume {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// One moment between two stops, at which any number that the stops have can be read.
class Moment {
public:
    Moment(std::span<const TimedCamera> stops, std::size_t before, double seconds)
        : stops_(stops), before_(before), share_((seconds - stops[before].seconds) / gap(before)) {}

    [[nodiscard]] double share() const { return share_; }

    /// Fritsch and Butland's slope at a stop, which keeps a cubic from overshooting, per this moment's whole stretch.
    /// `rise` is the change from a stop to the next.
    template <typename Rise>
    [[nodiscard]] double slope_at(std::size_t stop, Rise rise) const {
        if (stop == 0 || stop + 1 == stops_.size() || gap(stop - 1) <= 0 || gap(stop) <= 0) return 0;
        const double in = rise(stop - 1) / gap(stop - 1);
        const double out = rise(stop) / gap(stop);
        if (!(in * out > 0)) return 0;
        const double weight = (1 + gap(stop) / (gap(stop - 1) + gap(stop))) / 3;
        return gap(before_) / (weight / in + (1 - weight) / out);
    }

    template <typename ValueAt>
    [[nodiscard]] double read(ValueAt value_at) const {
        const auto rise = [&](std::size_t stop) { return value_at(stop + 1) - value_at(stop); };
        const double t = share_;
        return value_at(before_) + rise(before_) * t * t * (3 - 2 * t) +
               t * (1 - t) * (slope_at(before_, rise) * (1 - t) - slope_at(before_ + 1, rise) * t);
    }

    template <typename Part>
    [[nodiscard]] double of_camera(Part part) const {
        return read([&](std::size_t stop) { return part(stops_[stop].camera); });
    }

    /// Each stop's angle is taken within half a turn of the one before, and half a turn goes forwards.
    template <typename Angle>
    [[nodiscard]] double of_angle(Angle angle_of) const {
        std::vector<double> angles;
        for (const TimedCamera& stop : stops_) {
            const double angle = angle_of(glm::dmat3(stop.camera.inverse_view()));
            const double last = angles.empty() ? angle : angles.back();
            angles.push_back(last + std::remainder(angle - last - 1e-9, full_turn) + 1e-9);
        }
        return read([&](std::size_t stop) { return angles[stop]; });
    }

private:
    [[nodiscard]] double gap(std::size_t stop) const { return stops_[stop + 1].seconds - stops_[stop].seconds; }

    std::span<const TimedCamera> stops_;
    std::size_t before_;
    double share_;
};

/// A direction that every stop has upright in its picture.
std::optional<glm::dvec3> shared_vertical(std::span<const TimedCamera> stops) {
    for (const glm::dvec3& axis : {glm::dvec3(0, 0, 1), glm::normalize(stops[0].camera.up), glm::dvec3(0, 1, 0)}) {
        const auto is_level = [&](const TimedCamera& stop) {
            return std::abs(glm::dot(glm::dvec3(stop.camera.inverse_view()[0]), axis)) < 1e-6;
        };
        if (std::ranges::all_of(stops, is_level)) return axis;
    }
    return std::nullopt;
}

/// The shortest rotation between two level cameras would tilt the horizon on its way.
glm::dmat3 level_axes(const Moment& moment, const glm::dvec3& vertical, const glm::dvec3& east) {
    const glm::dvec3 north = glm::cross(vertical, east);
    const double heading = moment.of_angle(
        [&](const glm::dmat3& axes) { return std::atan2(glm::dot(axes[0], north), glm::dot(axes[0], east)); });
    const double pitch = moment.of_angle(
        [&](const glm::dmat3& axes) { return std::atan2(glm::dot(axes[2], vertical), glm::dot(axes[1], vertical)); });
    const glm::dvec3 right = east * std::cos(heading) + north * std::sin(heading);
    const glm::dvec3 backward = glm::cross(right, vertical) * std::cos(pitch) + vertical * std::sin(pitch);
    return {right, glm::cross(backward, right), backward};
}

glm::dquat attitude_of(const TimedCamera& stop) { return glm::quat_cast(glm::dmat3(stop.camera.inverse_view())); }

/// `turn` lies along the axis, and is as long as the angle.
glm::dquat rotation_by(const glm::dvec3& turn) {
    const double angle = glm::length(turn);
    return angle > 0 ? glm::angleAxis(angle, turn / angle) : glm::dquat(1, 0, 0, 0);
}

/// A cubic Bézier curve of rotations.
glm::dmat3 free_axes(const Moment& moment, std::span<const TimedCamera> stops, std::size_t before) {
    const auto turn_after = [&](std::size_t stop) {
        glm::dquat step = attitude_of(stops[stop + 1]) * glm::conjugate(attitude_of(stops[stop]));
        if (step.w < 0) step = -step;
        const glm::dvec3 along(step.x, step.y, step.z);
        const double sine = glm::length(along);
        return sine > 0 ? along * (2 * std::atan2(sine, step.w) / sine) : along;
    };
    const auto handle_at = [&](std::size_t stop) {
        glm::dvec3 slope(0);
        for (int axis = 0; axis < 3; ++axis) {
            slope[axis] = moment.slope_at(stop, [&](std::size_t from) { return turn_after(from)[axis]; });
        }
        return slope / 3.0;
    };
    const glm::dquat start = attitude_of(stops[before]);
    const glm::dquat end = rotation_by(turn_after(before)) * start;
    std::array points{start, rotation_by(handle_at(before)) * start, rotation_by(-handle_at(before + 1)) * end, end};
    for (std::size_t count = points.size() - 1; count > 0; --count) {
        for (std::size_t i = 0; i < count; ++i) points[i] = glm::mix(points[i], points[i + 1], moment.share());
    }
    return glm::mat3_cast(glm::normalize(points[0]));
}

double distance_of(const Camera& camera) { return glm::distance(camera.position, camera.target); }

double seen_height(const Camera& camera) {
    return camera.height.value_or(2 * std::tan(glm::radians(camera.fov) / 2) * distance_of(camera));
}

}  // namespace

Camera camera_on_path(std::span<const TimedCamera> stops, double seconds) {
    const auto after = std::ranges::upper_bound(stops, seconds, {}, &TimedCamera::seconds);
    if (after == stops.begin()) return stops.front().camera;
    const TimedCamera& last = *(after - 1);
    if (after == stops.end() || last.seconds == seconds || last.camera == after->camera) return last.camera;

    const auto before = static_cast<std::size_t>(after - stops.begin()) - 1;
    const Moment moment(stops, before, seconds);
    const std::optional<glm::dvec3> vertical = shared_vertical(stops);
    const glm::dmat3 axes =
        vertical ? level_axes(moment, *vertical, stops[0].camera.inverse_view()[0]) : free_axes(moment, stops, before);

    // Lengths change by a steady factor, so that a zoom looks even.
    const auto length = [&](double (*part)(const Camera&)) {
        return std::exp(moment.of_camera([&](const Camera& camera) { return std::log(part(camera)); }));
    };
    Camera camera{.up = axes[1], .fov = moment.of_camera([](const Camera& stop) { return stop.fov; })};
    for (int axis = 0; axis < 3; ++axis) {
        camera.target[axis] = moment.of_camera([&](const Camera& stop) { return stop.target[axis]; });
    }
    camera.position = camera.target + axes[2] * length(distance_of);
    if (vertical && glm::dot(axes[1], *vertical) > 0.01) camera.up = *vertical;
    if (last.camera.height) camera.height = length(seen_height);
    return camera;
}

}  // namespace raylume
