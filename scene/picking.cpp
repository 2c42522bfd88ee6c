#include "scene/picking.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>
#include <numbers>

#include "scene/erasing/eraser.h"
#include "scene/large_volume.h"
#include "scene/layer_probe.h"

namespace raylume {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double steps_per_voxel = 8;
constexpr double most_opacity = 0.9999;

/// Anything fainter is not seen.
constexpr double least_opacity = 0.02;

double depth_of(double opacity) { return -std::log1p(-std::clamp(opacity, 0.0, most_opacity)); }

/// Distances along the ray.
struct Span {
    double enter = 0;
    double leave = infinity;

    /// Keeps the part where `start + rate * distance` is not positive.
    void keep_below(double start, double rate) {
        if (rate > 0) leave = std::min(leave, -start / rate);
        if (rate < 0) enter = std::max(enter, -start / rate);
        if (!(rate > 0 || rate < 0 || start <= 0)) leave = -infinity;
    }
};

/// Something on the ray that takes away light.
struct Obstacle {
    double distance = 0;
    double depth = 0;  ///< Optical.
    PickedLayer what;
};

double gradient_factor(const std::vector<GradientPoint>& points, double magnitude) {
    const auto above = std::ranges::upper_bound(points, magnitude, {}, &GradientPoint::magnitude);
    if (above == points.begin()) return points.front().factor;
    if (above == points.end()) return points.back().factor;
    const GradientPoint& below = *(above - 1);
    return std::lerp(below.factor, above->factor, (magnitude - below.magnitude) / (above->magnitude - below.magnitude));
}

/// A large layer on the level that a screen shows where the layer is nearest to the ray's start, as far as it has
/// levels. The work then depends on the view, and not on the volume.
Layer as_seen(const Scene& scene, const Layer& layer, const WorldRay& ray) {
    constexpr double pixels_high = 2048;
    const VolumeInfo& info = layer.voxels->info();
    if (!is_large(info) || layer.kind == VolumeKind::labels) return layer;
    const Box box = bounds(layer);
    const double distance = glm::distance(ray.origin, glm::clamp(ray.origin, box.low, box.high));
    const double pixel = height_at(scene.camera, ray.at(distance)) / pixels_high;
    Layer seen = layer;
    const glm::dvec3 spacing = VolumeInfo{.index_to_world = index_to_world(layer)}.spacing();
    for (const std::shared_ptr<const VoxelSource>& level : finished_levels_of(layer.voxels)) {
        const glm::dvec3 growth = level->info().spacing() / info.spacing();
        // Along an axis that the level leaves as it is, nothing is lost.
        if (glm::any(glm::greaterThan(spacing * growth * glm::step(1.5, growth), glm::dvec3(pixel)))) break;
        seen.voxels = level;
    }
    return seen;
}

/// The ray's way through one layer, in equal steps.
class Walk {
public:
    Walk(const Scene& scene, std::size_t index, const WorldRay& ray, Span span, const Progress& progress)
        : scene_(scene),
          layer_(as_seen(scene, scene.volumes[index], ray)),
          index_(index),
          progress_(progress),
          probe_(scene, layer_) {
        const glm::dmat4 to_world = index_to_world(layer_);
        const glm::dmat3 to_index = glm::inverse(glm::dmat3(to_world));
        origin_ = to_index * (ray.origin - glm::dvec3(to_world[3]));
        pace_ = to_index * ray.direction;
        const glm::dvec3 last = VoxelBlock{.size = layer_.voxels->info().size}.high();
        const double uncut_from = span.enter;
        for (int axis = 0; axis < 3; ++axis) {
            span.keep_below(-0.5 - origin_[axis], -pace_[axis]);
            span.keep_below(origin_[axis] - last[axis] - 0.5, pace_[axis]);
        }
        const double length = span.leave - span.enter;
        if (!(length > 0 && length < infinity)) return;
        starts_at_a_cut_ = uncut_from > 0 && span.enter == uncut_from;
        enter_ = span.enter;
        steps_ = std::llround(std::min(length * glm::length(pace_), glm::length(last + 1.0)) * steps_per_voxel) + 1;
        stride_ = length / static_cast<double>(steps_);
    }

    void list_obstacles(std::vector<Obstacle>& found) {
        if (steps_ == 0) return;
        if (scene_.cuts.faces && starts_at_a_cut_) {
            const double value = value_at(enter_);
            const bool shows = layer_.kind == VolumeKind::labels ? opacity_of(value) > 0 : !std::isnan(value);
            if (shows && !is_erased(enter_)) return found.push_back({enter_, infinity, {index_, value}});
        }
        switch (scene_.mode) {
            case Mode::dvr:
            case Mode::path:
                return layer_.shell ? list_crossings(depth_of(layer_.shell->opacity), found) : list_extinction(found);
            case Mode::iso:
                return list_crossings(infinity, found);
            case Mode::mip:
            case Mode::minip:
            case Mode::average:
                return list_extreme(found);
        }
    }

private:
    [[nodiscard]] double middle_of(std::int64_t step) const {
        progress_.throw_if_cancelled();
        return enter_ + (static_cast<double>(step) + 0.5) * stride_;
    }
    double value_at(double distance) { return probe_.value_at(origin_ + pace_ * distance); }
    bool is_erased(double distance) { return probe_.is_erased(origin_ + pace_ * distance); }
    [[nodiscard]] double opacity_of(double value) const { return std::isnan(value) ? 0 : layer_.transfer.at(value).a; }

    void list_extinction(std::vector<Obstacle>& found) {
        const TransferFunction& transfer = layer_.transfer;
        double total = 0;
        for (std::int64_t step = 0; step < steps_ && total < std::numbers::ln2; ++step) {
            const double distance = middle_of(step);
            const double value = value_at(distance);
            double depth = depth_of(opacity_of(value)) * layer_.density * stride_ / transfer.unit;
            if (!(depth > 0) || is_erased(distance)) continue;
            if (!transfer.gradient.empty() && layer_.kind != VolumeKind::labels) {
                depth *= gradient_factor(transfer.gradient, probe_.gradient_at(origin_ + pace_ * distance));
            }
            found.push_back({distance, depth, {index_, value}});
            total += depth;
        }
    }

    void list_crossings(double depth, std::vector<Obstacle>& found) {
        const bool labels = layer_.kind == VolumeKind::labels;
        const bool closed = labels || !erases_to_gaps(scene_, layer_);
        double before = std::numeric_limits<double>::quiet_NaN();
        for (std::int64_t step = 0; step <= steps_; ++step) {
            const double distance = middle_of(step) - stride_ / 2;
            const double value = value_at(distance);
            double height = labels ? (opacity_of(value) > 0 ? 1 : -1) : value - layer_.iso;
            if (closed && height >= 0 && is_erased(distance)) height = -1 - height;
            const bool crosses = (before < 0 && height >= 0) || (before >= 0 && height < 0);
            if (crosses && (closed || !is_erased(distance))) {
                const double place = distance - stride_ * height / (height - before);
                const double inside = labels ? (height >= 0 ? distance : distance - stride_) : place;
                found.push_back({place, depth, {index_, value_at(inside)}});
                if (depth == infinity) return;
            }
            before = height;
        }
    }

    /// An average comes most from the largest value.
    void list_extreme(std::vector<Obstacle>& found) {
        const double sign = scene_.mode == Mode::minip ? -1 : 1;
        const bool averages = scene_.mode == Mode::average && layer_.kind != VolumeKind::labels;
        std::optional<Obstacle> best;
        double sum = 0;
        double count = 0;
        for (std::int64_t step = 0; step < steps_; ++step) {
            const double distance = middle_of(step);
            const double value = value_at(distance);
            const bool beats = !best || sign * value > sign * best->what.value;
            if (std::isnan(value) || !(beats || averages) || is_erased(distance)) continue;
            if (beats) best = Obstacle{distance, 0, {index_, value}};
            sum += value;
            ++count;
        }
        if (!best) return;
        best->depth = depth_of(opacity_of(averages ? sum / count : best->what.value));
        found.push_back(*best);
    }

    const Scene& scene_;
    Layer layer_;
    std::size_t index_;
    const Progress& progress_;
    LayerProbe probe_;
    glm::dvec3 origin_{0};
    glm::dvec3 pace_{0};
    bool starts_at_a_cut_ = false;
    double enter_ = 0;
    double stride_ = 0;
    std::int64_t steps_ = 0;
};

/// From inside a sphere, its far wall is seen.
double distance_to(const Sphere& sphere, const WorldRay& ray) {
    const double along = glm::dot(sphere.centre - ray.origin, ray.direction);
    const glm::dvec3 miss = sphere.centre - ray.at(along);
    const double squared = sphere.radius * sphere.radius - glm::dot(miss, miss);
    if (!(squared > 0)) return infinity;
    const double half = std::sqrt(squared);
    return along > half ? along - half : along > -half ? along + half : infinity;
}

}  // namespace

std::optional<Pick> pick_sphere(const Scene& scene, const WorldRay& ray, const Progress& progress) {
    using Hit = std::pair<double, std::int64_t>;
    const std::vector<ClipPlane> planes = cutting_planes(scene);
    std::optional<Pick> nearest;
    for (std::size_t group = 0; group < scene.spheres.size(); ++group) {
        const ShownSpheres shown = shown_spheres(scene.spheres[group]);
        const auto search = [&](const tbb::blocked_range<std::int64_t>& part, Hit best) {
            progress.throw_if_cancelled();
            for (std::int64_t i = part.begin(); i < part.end(); ++i) {
                const Sphere sphere = shown.at(i);
                const double distance = distance_to(sphere, ray);
                const auto removes = [&](const ClipPlane& plane) {
                    return glm::dot(sphere.centre - plane.point, plane.normal) > 0;
                };
                if (distance < best.first && std::ranges::none_of(planes, removes)) best = {distance, i};
            }
            return best;
        };
        const auto [distance, index] =
            tbb::parallel_reduce(tbb::blocked_range<std::int64_t>(0, shown.count, 1 << 14), Hit{infinity, 0}, search,
                                 [](const Hit& a, const Hit& b) { return std::min(a, b); });
        if (distance < (nearest ? nearest->distance : infinity)) {
            nearest = Pick{ray.at(distance), distance, PickedSphere{group, index}};
        }
    }
    return nearest;
}

std::optional<Pick> pick(const Scene& scene, const WorldRay& ray, const Progress& progress) {
    const std::optional<Pick> sphere = pick_sphere(scene, ray, progress);
    Span span{0, sphere ? sphere->distance : infinity};
    for (const ClipPlane& plane : cutting_planes(scene)) {
        span.keep_below(glm::dot(ray.origin - plane.point, plane.normal), glm::dot(ray.direction, plane.normal));
    }
    std::vector<Obstacle> obstacles;
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        if (scene.volumes[i].visible) Walk(scene, i, ray, span, progress).list_obstacles(obstacles);
    }
    // Projections do not hide each other, so there the strongest comes first.
    const bool projected = scene.mode == Mode::mip || scene.mode == Mode::minip || scene.mode == Mode::average;
    std::ranges::stable_sort(obstacles, {}, [&](const Obstacle& o) { return projected ? -o.depth : o.distance; });

    double total = 0;
    for (const Obstacle& obstacle : obstacles) total += obstacle.depth;
    const double opacity = -std::expm1(-total);
    if (opacity < (sphere ? 0.5 : least_opacity)) return sphere;
    double left = projected ? 0 : depth_of(opacity < 0.5 ? opacity / 2 : 0.5);
    for (const Obstacle& obstacle : obstacles) {
        left -= obstacle.depth;
        if (left <= 1e-12) return Pick{ray.at(obstacle.distance), obstacle.distance, obstacle.what};
    }
    return sphere;
}

}  // namespace raylume
