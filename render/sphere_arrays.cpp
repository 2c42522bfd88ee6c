#include "render/sphere_arrays.h"

#include <fmt/format.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "scene/error.h"

namespace raylume {
namespace {

/// As is_clipped() in render/rays/sphere_fit.h. Fused, so that the host and the device round alike.
bool clips_away(const glm::vec4& plane, const glm::vec4& sphere) {
    return std::fma(plane.x, sphere.x, std::fma(plane.y, sphere.y, std::fma(plane.z, sphere.z, -plane.w))) >
           ON_THE_PLANE;
}

}  // namespace

SphereSource::SphereSource(const std::vector<SphereGroup>& groups, const SceneSpace& space) : space_(space) {
    for (const SphereGroup& group : groups) {
        starts_.push_back(count() + groups_.emplace_back(shown_spheres(group)).count);
    }
    if (count() > most_spheres) throw Error(fmt::format("{} spheres are more than {}", count(), most_spheres));
}

void SphereSource::for_each(std::int64_t first, std::int64_t end,
                            const std::function<void(std::int64_t, const glm::vec4&, const glm::vec4&)>& take) const {
    constexpr std::size_t spheres_worth_a_task = 4096;
    const double scale = 1 / space_.radius;
    tbb::parallel_for(tbb::blocked_range(first, end, spheres_worth_a_task), [&](const auto& range) {
        std::size_t group = 0;
        for (std::int64_t index = range.begin(); index < range.end(); ++index) {
            while (index >= starts_[group + 1]) ++group;
            const Sphere sphere = groups_[group].at(index - starts_[group]);
            const double radius = sphere.radius * scale;
            take(index, glm::vec4(space_.point(sphere.centre), radius * radius),
                 glm::vec4(sphere.colour * (1 / radius), group));
        }
    });
}

void SphereSource::read(std::int64_t first, std::int64_t end, SphereArrays& arrays) const {
    arrays.shapes.resize(static_cast<std::size_t>(end - first));
    arrays.colours.resize(arrays.shapes.size());
    for_each(first, end, [&](std::int64_t index, const glm::vec4& shape, const glm::vec4& colour) {
        arrays.shapes[index - first] = shape;
        arrays.colours[index - first] = colour;
    });
}

double SphereSource::overlap() const {
    constexpr std::int64_t most_samples = 256;
    double total = 0;
    for (const ShownSpheres& group : groups_) {
        const std::int64_t samples = std::min(group.count, most_samples);
        Box box;
        double areas = 0;
        for (std::int64_t i = 0; i < samples; ++i) {
            const Sphere sphere = group.at(i * group.count / samples);
            box.include(Box{sphere.centre - sphere.radius, sphere.centre + sphere.radius});
            areas += sphere.radius * sphere.radius;
        }
        if (!(areas > 0 && box.diagonal() > 0)) continue;
        const double side_squared = box.diagonal() * box.diagonal() / 3;
        total += 4 * areas / side_squared * static_cast<double>(group.count) / static_cast<double>(samples);
    }
    return total;
}

void clip_spheres(SphereArrays& arrays, std::span<const glm::vec4> planes) {
    if (planes.empty()) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < arrays.shapes.size(); ++i) {
        const glm::vec4 shape = arrays.shapes[i];
        if (std::ranges::any_of(planes, [&](const glm::vec4& plane) { return clips_away(plane, shape); })) continue;
        arrays.shapes[kept] = shape;
        arrays.colours[kept++] = arrays.colours[i];
    }
    arrays.shapes.resize(kept);
    arrays.colours.resize(kept);
}

SphereArrays sphere_arrays(const Scene& scene, const SceneSpace& space) {
    const SphereSource source(scene.spheres, space);
    SphereArrays arrays;
    source.read(0, source.count(), arrays);
    const rays::Frame frame = frame_settings(scene, space, {}, 1, 1);
    clip_spheres(arrays, std::span(frame.clip, static_cast<std::size_t>(frame.clip_count)));
    return arrays;
}

}  // namespace raylume
