// Halves a block until one atom reaches all of it or none reaches any. Each half inherits the atoms that may be the
// nearest to one of its voxels.
#include <cmath>
#include <glm/matrix.hpp>
#include <limits>

#include "scene/erasing/stencil.h"

namespace raylume {
namespace {

constexpr std::int64_t most_voxels_measured_singly = 32;

double squared_length(const glm::dvec3& way) { return glm::dot(way, way); }

struct DistanceCut {
    Shares& shares;
    const glm::dmat4& index_to_world;
    glm::dvec3 spacing;
    double reach;
    double edge_width;

    void cut(const VoxelBlock& block, std::span<const glm::dvec3> centres) const {
        Box box;
        for (const glm::dvec3& corner : block.corners(index_to_world)) box.include(corner);
        const glm::dvec3 middle = box.centre();
        const double radius = box.diagonal() / 2;
        const double farthest = reach + edge_width / 2;

        std::vector<glm::dvec3> near;
        for (const glm::dvec3& centre : centres) {
            if (squared_length(centre - glm::clamp(centre, box.low, box.high)) < farthest * farthest) {
                near.push_back(centre);
            }
        }
        if (near.empty()) return shares.erase(block);
        const double nearest = distance_to(middle, near);
        if (nearest + radius <= reach - edge_width / 2) return;
        const double rival = nearest + 2 * radius;
        std::erase_if(
            near, [&](const glm::dvec3& centre) { return squared_length(centre - middle) > rival * rival * 1.001; });

        if (voxel_count(block.size) <= most_voxels_measured_singly) {
            return shares.limit(block, [&](const glm::dvec3& index) {
                return 0.5 + (reach - distance_to(index_to_world * glm::dvec4(index, 1), near)) / edge_width;
            });
        }
        for (const VoxelBlock& half : block.halves(spacing)) cut(half, near);
    }

    static double distance_to(const glm::dvec3& point, std::span<const glm::dvec3> centres) {
        double squared = std::numeric_limits<double>::infinity();
        for (const glm::dvec3& centre : centres) squared = std::min(squared, squared_length(centre - point));
        return std::sqrt(squared);
    }
};

double edge_width_of(const VolumeInfo& grid, double reach) {
    return std::min(cut_edge_voxels * grid.smallest_spacing(), reach);
}

}  // namespace

Fate fate_by_distance(const VoxelBlock& block, const glm::dmat4& index_to_world, std::span<const glm::dvec3> centres,
                      double reach) {
    Box box;
    for (const glm::dvec3& corner : block.corners(index_to_world)) box.include(corner);
    const double edge = edge_width_of({.index_to_world = index_to_world}, reach) / 2;
    Fate fate = Fate::erased;
    for (const glm::dvec3& centre : centres) {
        if (glm::distance(centre, glm::clamp(centre, box.low, box.high)) >= reach + edge) continue;
        if (glm::distance(centre, box.centre()) + box.diagonal() / 2 <= reach - edge) return Fate::kept;
        fate = Fate::unknown;
    }
    return fate;
}

void cut_by_distance(Shares& shares, const glm::dmat4& index_to_world, std::span<const glm::dvec3> centres,
                     double reach) {
    const VolumeInfo grid{.index_to_world = index_to_world};
    DistanceCut{shares, index_to_world, grid.spacing(), reach, edge_width_of(grid, reach)}.cut(shares.block(), centres);
}

}  // namespace raylume
