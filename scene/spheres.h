#pragma once
#include <cstdint>
#include <glm/vec3.hpp>
#include <variant>
#include <vector>

#include "scene/box.h"

namespace raylume {

struct Sphere {
    glm::dvec3 centre{0};
    double radius = 1;
    glm::dvec3 colour{1};

    bool operator==(const Sphere&) const = default;
};

/// Spheres with centres within ±500 and random colours, the same on every machine for a seed.
struct RandomSpheres {
    std::int64_t count = 40;
    std::uint64_t seed = 1;
    double least_radius = 20;
    double greatest_radius = 120;

    /// Sphere number `index`, which does not depend on `count`.
    [[nodiscard]] Sphere at(std::int64_t index) const;

    bool operator==(const RandomSpheres&) const = default;
};

using SphereGroup = std::variant<std::vector<Sphere>, RandomSpheres>;

/// The most spheres in one scene: every ray tests every sphere.
inline constexpr std::int64_t most_spheres = 1'000'000;

std::int64_t sphere_count(const SphereGroup& group);
Sphere sphere_at(const SphereGroup& group, std::int64_t index);

/// A box that holds every sphere whole.
Box bounds(const SphereGroup& group);

}  // namespace raylume
