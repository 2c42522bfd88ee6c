#include "scene/spheres.h"

#include <cmath>

#include "scene/atoms.h"

namespace raylume {
namespace {

constexpr double random_reach = 500;

/// Number `index` of a SplitMix64 sequence, in [0, 1). Saved scenes depend on it, and the standard library's
/// distributions differ between compilers.
double random_fraction(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    return static_cast<double>((bits ^ (bits >> 31U)) >> 11U) * 0x1p-53;
}

}  // namespace

Sphere RandomSpheres::at(std::int64_t index) const {
    constexpr std::uint64_t numbers_per_sphere = 7;
    const auto draw = [&](std::uint64_t which, double low, double high) {
        return std::fma(random_fraction(seed, static_cast<std::uint64_t>(index) * numbers_per_sphere + which),
                        high - low, low);
    };
    const auto place = [&](std::uint64_t axis) { return draw(axis, -random_reach, random_reach); };
    return {{place(0), place(1), place(2)},
            draw(3, least_radius, greatest_radius),
            {draw(4, 0, 1), draw(5, 0, 1), draw(6, 0, 1)}};
}

std::int64_t sphere_count(const SphereGroup& group) {
    if (const auto* atoms = std::get_if<Atoms>(&group)) return atoms->source->shown(*atoms)->count();
    const auto* random = std::get_if<RandomSpheres>(&group);
    return random != nullptr ? random->count : std::ssize(std::get<std::vector<Sphere>>(group));
}

Sphere sphere_at(const SphereGroup& group, std::int64_t index) {
    if (const auto* atoms = std::get_if<Atoms>(&group)) return atoms->source->shown(*atoms)->at(index);
    const auto* random = std::get_if<RandomSpheres>(&group);
    return random != nullptr ? random->at(index)
                             : std::get<std::vector<Sphere>>(group)[static_cast<std::size_t>(index)];
}

ShownSpheres shown_spheres(const SphereGroup& group) {
    if (const auto* atoms = std::get_if<Atoms>(&group)) {
        const std::shared_ptr<const ShownAtoms> shown = atoms->source->shown(*atoms);
        return {shown->count(), [shown](std::int64_t index) { return shown->at(index); }};
    }
    return {sphere_count(group), [&group](std::int64_t index) { return sphere_at(group, index); }};
}

Box bounds(const SphereGroup& group) {
    if (const auto* atoms = std::get_if<Atoms>(&group)) return first_frame_bounds(*atoms);
    Box box;
    if (const auto* random = std::get_if<RandomSpheres>(&group)) {
        const glm::dvec3 corner(random_reach + random->greatest_radius);
        return random->count > 0 ? Box{-corner, corner} : box;
    }
    for (const Sphere& sphere : std::get<std::vector<Sphere>>(group)) {
        box.include(Box{sphere.centre - sphere.radius, sphere.centre + sphere.radius});
    }
    return box;
}

}  // namespace raylume
