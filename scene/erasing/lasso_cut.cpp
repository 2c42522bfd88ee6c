// Halves a block until no edge of the outline comes near it. Each half inherits the edges that come near its parent,
// and learns whether it is inside from those that lie between the two centres.
#include <cmath>
#include <glm/mat3x2.hpp>
#include <glm/matrix.hpp>
#include <limits>

#include "scene/erasing/stencil.h"
#include "scene/projection.h"

namespace raylume {
namespace {

constexpr std::int64_t most_voxels_projected_singly = 96;

struct Edge {
    glm::dvec2 from;
    glm::dvec2 to;

    /// From its nearest point.
    [[nodiscard]] glm::dvec2 way_to(const glm::dvec2& place) const {
        const glm::dvec2 along = to - from;
        return place - from - along * std::clamp(glm::dot(place - from, along) / glm::dot(along, along), 0.0, 1.0);
    }

    /// A point on a line counts as if it lay a hair to the right and still less above, so that every path between
    /// two points crosses the outline an odd number of times if any does.
    [[nodiscard]] bool has_on_its_left(const glm::dvec2& place, double nudge) const {
        const glm::dvec2 along = to - from;
        const double side = along.x * (place.y - from.y) - along.y * (place.x - from.x);
        return (side != 0 ? side : nudge * (along.y != 0 ? -along.y : along.x)) > 0;
    }

    [[nodiscard]] bool is_crossed_by(const Edge& path) const {
        return has_on_its_left(path.from, 1) != has_on_its_left(path.to, 1) &&
               path.has_on_its_left(from, -1) != path.has_on_its_left(to, -1);
    }
};

/// A place in the picture, and whether it is kept.
struct Landmark {
    glm::dvec2 place;
    bool kept;

    [[nodiscard]] Landmark moved_to(const glm::dvec2& next, std::span<const Edge> edges) const {
        bool still_kept = kept;
        for (const Edge& edge : edges) still_kept ^= edge.is_crossed_by({place, next});
        return {next, still_kept};
    }
};

class LassoCut {
public:
    LassoCut(const glm::dmat4& index_to_world, const Lasso& lasso) : keeps_inside_(lasso.keeps_inside) {
        for (std::size_t i = 0; i < lasso.outline.size(); ++i) {
            const Edge edge{lasso.outline[i], lasso.outline[(i + 1) % lasso.outline.size()]};
            if (std::isnormal(glm::dot(edge.to - edge.from, edge.to - edge.from))) edges_.push_back(edge);
            outside_ = glm::max(outside_, edge.from + 1.0);
        }
        const Camera& camera = lasso.camera;
        const glm::dmat3 axes(camera.inverse_view());
        const glm::dvec3 origin(index_to_world[3]);
        const double widening = camera.height ? 0 : height_at(camera, camera.position - axes[2]);
        for (int axis = 0; axis < 3; ++axis) {
            const glm::dvec3 step = glm::dvec3(index_to_world[axis]) * axes;
            to_view_[axis] = {step.x, step.y, -step.z * widening, 0};
        }
        to_view_[3] = {glm::dvec2((origin - camera.position) * axes), height_at(camera, origin), 1};
    }

    void cut(Shares& shares) const { cut(shares, shares.block(), edges_, {outside_, !keeps_inside_}); }

    [[nodiscard]] Fate fate_of(const VoxelBlock& block) const {
        return approach(block, edges_, {outside_, !keeps_inside_}).fate;
    }

private:
    /// What matters of the outline to a block.
    struct Vicinity {
        Fate fate = Fate::unknown;
        Landmark known;
        std::vector<Edge> near;  ///< Empty if the block reaches behind the camera, where any edge may be near.
    };

    [[nodiscard]] Vicinity approach(const VoxelBlock& block, std::span<const Edge> edges, const Landmark& known) const {
        const glm::dvec3 middle = view_of((block.low() + block.high()) / 2.0);
        const glm::dvec2 centre = glm::dvec2(middle) / middle.z;
        int in_front = 0;
        double radius = 0;
        double edge_width = 0;
        for (const glm::dvec3& corner : block.corners(to_view_)) {
            if (!(corner.z > 0)) continue;
            ++in_front;
            radius = std::max(radius, glm::distance(glm::dvec2(corner) / corner.z, centre));
            const glm::dmat3x2 steps = steps_at(corner);
            edge_width = std::max(
                edge_width, glm::dot(steps[0], steps[0]) + glm::dot(steps[1], steps[1]) + glm::dot(steps[2], steps[2]));
        }
        if (in_front == 0 || edges.empty()) return {keeps_inside_ ? Fate::erased : Fate::kept, known};
        if (in_front < 8) return {Fate::unknown, known};

        Vicinity found{Fate::unknown, known.moved_to(centre, edges)};
        const double reach = radius + std::sqrt(edge_width) * cut_edge_voxels / 2;
        for (const Edge& edge : edges) {
            const glm::dvec2 way = edge.way_to(centre);
            if (glm::dot(way, way) <= reach * reach) found.near.push_back(edge);
        }
        if (found.near.empty()) found.fate = found.known.kept ? Fate::kept : Fate::erased;
        return found;
    }

    void cut(Shares& shares, const VoxelBlock& block, std::span<const Edge> edges, const Landmark& known) const {
        const Vicinity found = approach(block, edges, known);
        if (found.fate == Fate::erased) shares.erase(block);
        if (found.fate != Fate::unknown) return;
        if (!found.near.empty()) edges = found.near;
        if (voxel_count(block.size) <= most_voxels_projected_singly) {
            return shares.limit(block, [&](const glm::dvec3& index) { return share_at(index, edges, found.known); });
        }
        // Along the line of sight a block may stay long.
        const glm::dmat3x2 steps =
            found.near.empty() ? glm::dmat3x2(1, 0, 1, 0, 1, 0) : steps_at(view_of((block.low() + block.high()) / 2.0));
        const glm::dvec3 weights(glm::length(steps[0]), glm::length(steps[1]), glm::length(steps[2]));
        for (const VoxelBlock& half : block.halves(weights)) cut(shares, half, edges, found.known);
    }

    [[nodiscard]] glm::dvec3 view_of(const glm::dvec3& index) const { return to_view_ * glm::dvec4(index, 1); }

    /// How far a step along each axis of the grid moves a point in the picture.
    [[nodiscard]] glm::dmat3x2 steps_at(const glm::dvec3& seen) const {
        const double scale = 1 / seen.z;
        const auto step = [&](int axis) {
            return (glm::dvec2(to_view_[axis]) - glm::dvec2(seen) * (scale * to_view_[axis].z)) * scale;
        };
        return {step(0), step(1), step(2)};
    }

    [[nodiscard]] double share_at(const glm::dvec3& index, std::span<const Edge> edges, const Landmark& known) const {
        const glm::dvec3 seen = view_of(index);
        if (!(seen.z > 0)) return keeps_inside_ ? 0 : 1;
        const glm::dvec2 place = glm::dvec2(seen) / seen.z;
        glm::dvec2 nearest(0);
        double squared = std::numeric_limits<double>::infinity();
        for (const Edge& edge : edges) {
            const glm::dvec2 way = edge.way_to(place);
            if (glm::dot(way, way) >= squared) continue;
            squared = glm::dot(way, way);
            nearest = way;
        }
        if (squared == 0) return 0.5;
        const double voxels_away = squared / glm::length(nearest * steps_at(seen));
        return 0.5 + (known.moved_to(place, edges).kept ? voxels_away : -voxels_away) / cut_edge_voxels;
    }

    bool keeps_inside_;
    std::vector<Edge> edges_;
    glm::dvec2 outside_{0};
    glm::dmat4 to_view_{1};  ///< To rightwards, upwards and the picture's height there, all in world units.
};

}  // namespace

void cut_by_lasso(Shares& shares, const glm::dmat4& index_to_world, const Lasso& lasso) {
    LassoCut(index_to_world, lasso).cut(shares);
}

Fate fate_by_lasso(const VoxelBlock& block, const glm::dmat4& index_to_world, const Lasso& lasso) {
    return LassoCut(index_to_world, lasso).fate_of(block);
}

}  // namespace raylume
