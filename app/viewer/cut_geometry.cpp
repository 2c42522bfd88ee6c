#include "app/viewer/cut_geometry.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace raylume::viewer {
namespace {

constexpr double thinnest = 1e-3;  // Of the limits' width.
constexpr double least_degrees_apart = 8;
constexpr double snap_degrees = 3;

}  // namespace

std::array<glm::dvec3, 4> face_corners(const Box& box, const BoxFace& face) {
    std::array<glm::dvec3, 4> corners{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        glm::bvec3 upper(face.high);
        upper[(face.axis + 1) % 3] = i == 1 || i == 2;
        upper[(face.axis + 2) % 3] = i >= 2;
        corners[i] = glm::mix(box.low, box.high, upper);
    }
    return corners;
}

std::optional<std::array<glm::dvec3, 2>> section_of(const Box& box, const BoxFace& face, const ClipPlane& plane) {
    const std::array<glm::dvec3, 4> corners = face_corners(box, face);
    std::vector<glm::dvec3> ends;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::dvec3& next = corners[(i + 1) % corners.size()];
        const double here = glm::dot(corners[i] - plane.point, plane.normal);
        const double there = glm::dot(next - plane.point, plane.normal);
        if ((here > 0) != (there > 0)) ends.push_back(glm::mix(corners[i], next, here / (here - there)));
    }
    return ends.size() == 2 ? std::optional(std::array{ends[0], ends[1]}) : std::nullopt;
}

Box with_face_at(Box box, const BoxFace& face, double coordinate, const Box& limits) {
    const int axis = face.axis;
    const double gap = thinnest * (limits.high[axis] - limits.low[axis]);
    if (face.high) {
        box.high[axis] = std::max(std::min(coordinate, limits.high[axis]), box.low[axis] + gap);
    } else {
        box.low[axis] = std::min(std::max(coordinate, limits.low[axis]), box.high[axis] - gap);
    }
    return box;
}

std::optional<double> nearest_along(const WorldRay& line, const WorldRay& sight) {
    const double cosine = glm::dot(line.direction, sight.direction);
    if (!(std::abs(cosine) < std::cos(glm::radians(least_degrees_apart)))) return std::nullopt;
    const glm::dvec3 apart = sight.origin - line.origin;
    return glm::dot(apart, line.direction - sight.direction * cosine) / (1 - cosine * cosine);
}

glm::dvec3 pivot_of(const ClipPlane& plane, const Box& box) {
    if (box.empty() || glm::clamp(plane.point, box.low, box.high) == plane.point) return plane.point;
    const glm::dvec3 normal = glm::normalize(plane.normal);
    return box.centre() - normal * glm::dot(box.centre() - plane.point, normal);
}

glm::dvec3 direction_seen_as(const Camera& camera, const glm::dvec2& seen, bool near_half) {
    const double depth = std::sqrt(std::max(1 - glm::dot(seen, seen), 0.0));
    const glm::dvec3 direction =
        glm::dmat3(camera.inverse_view()) * glm::normalize(glm::dvec3(seen, near_half ? depth : -depth));
    for (const BoxFace& face : box_faces) {
        if (glm::dot(direction, face.normal()) > std::cos(glm::radians(snap_degrees))) return face.normal() + 0.0;
    }
    return direction;
}

}  // namespace raylume::viewer
