#include "scene/atom_views.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "scene/atoms.h"
#include "scene/corners.h"

namespace raylume {
namespace {

constexpr std::size_t most_sampled = 20'000;

bool only_atoms(const Scene& scene) {
    const auto is_atoms = [](const SphereGroup& group) { return std::holds_alternative<Atoms>(group); };
    const auto apart = [](const Layer& layer) { return layer.visible && !layer.near_atoms; };
    return !scene.spheres.empty() && std::ranges::all_of(scene.spheres, is_atoms) &&
           std::ranges::none_of(scene.volumes, apart) && !scene.cuts.crop;
}

template <typename Visit>
void for_sampled_atoms(const Scene& scene, const Visit& visit) {
    for (const SphereGroup& group : scene.spheres) {
        const auto& atoms = std::get<Atoms>(group);
        const AtomFrame& frame = atoms.source->first_frame();
        for (std::size_t atom = 0; atom < frame.size(); atom += frame.size() / most_sampled + 1) {
            visit(frame.positions[atom], frame.radius(atom) * atoms.radius_scale);
        }
    }
}

/// The direction of the greatest spread, by the power method. It keeps to `start` where there is no spread.
glm::dvec3 longest_axis(const glm::dmat3& spread, glm::dvec3 start) {
    for (int step = 0; step < 60; ++step) {
        const glm::dvec3 next = spread * start;
        if (!(glm::length(next) > 1e-9)) break;
        start = glm::normalize(next);
    }
    return glm::normalize(start);
}

}  // namespace

std::optional<Camera> view_of_molecule(const Scene& scene) {
    if (!only_atoms(scene)) return std::nullopt;
    const auto& first = std::get<Atoms>(scene.spheres.front());
    if (first.cell || std::ranges::none_of(first.source->first_frame().species, &Species::element)) return std::nullopt;

    glm::dvec3 sum(0);
    double count = 0;
    for_sampled_atoms(scene, [&](const glm::dvec3& centre, double /*radius*/) {
        sum += centre;
        ++count;
    });
    glm::dmat3 spread(0);
    for_sampled_atoms(scene, [&](const glm::dvec3& centre, double /*radius*/) {
        spread += glm::outerProduct(centre - sum / count, centre - sum / count);
    });
    const double trace = spread[0][0] + spread[1][1] + spread[2][2];
    if (!(trace > 0)) return std::nullopt;
    spread /= trace;

    const glm::dvec3 right = longest_axis(spread, {1, 0.31, 0.17});
    const glm::dmat3 flatten = glm::dmat3(1) - glm::outerProduct(right, right);
    const glm::dvec3 start =
        flatten * (std::abs(right.z) < 0.8 ? glm::dvec3(0.01, 0.03, 1) : glm::dvec3(0.01, 1, 0.03));
    const glm::dvec3 up = longest_axis(flatten * spread * flatten, start);
    return Camera{.position = glm::cross(right, up), .up = up};
}

std::vector<glm::dvec3> outline_of_atoms(const Scene& scene, const Camera& camera) {
    std::vector<glm::dvec3> outline;
    if (!only_atoms(scene)) return outline;
    double least_reach = 0;
    for (const Layer& layer : scene.volumes) least_reach = std::max(least_reach, layer.visible ? *layer.near_atoms : 0);
    const glm::dmat3 axes(camera.inverse_view());
    for_sampled_atoms(scene, [&](const glm::dvec3& centre, double radius) {
        const double reach = std::max(radius, least_reach);
        for (int axis = 0; axis < 3; ++axis) {
            outline.insert(outline.end(), {centre + axes[axis] * reach, centre - axes[axis] * reach});
        }
    });
    for (const SphereGroup& group : scene.spheres) {
        const auto& atoms = std::get<Atoms>(group);
        const std::optional<Cell>& cell = atoms.source->info().cell;
        if (!atoms.cell || !cell) continue;
        for (const glm::dvec3& corner : corners_of({glm::dvec3(0), glm::dvec3(1)}, glm::dmat4(cell->edges))) {
            outline.push_back(cell->origin + corner);
        }
    }
    return outline;
}

}  // namespace raylume
