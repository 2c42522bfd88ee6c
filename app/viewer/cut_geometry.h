#pragma once
// Where the handles of the crop box and the clip planes are, and what dragging them does.
#include <optional>
#include <vector>

#include "scene/projection.h"
#include "scene/scene.h"

namespace raylume::viewer {

struct BoxFace {
    int axis = 0;
    bool high = false;

    [[nodiscard]] glm::dvec3 normal() const { return glm::dmat3(1)[axis] * (high ? 1.0 : -1.0); }

    bool operator==(const BoxFace&) const = default;
};

inline constexpr std::array<BoxFace, 6> box_faces{
    {{0, false}, {0, true}, {1, false}, {1, true}, {2, false}, {2, true}}};

/// In order around the face.
std::array<glm::dvec3, 4> face_corners(const Box& box, const BoxFace& face);

/// The ends of the line along which a plane cuts a face, if it does.
std::optional<std::array<glm::dvec3, 2>> section_of(const Box& box, const BoxFace& face, const ClipPlane& plane);

/// The face stays within `limits`, and short of the opposite one.
Box with_face_at(Box box, const BoxFace& face, double coordinate, const Box& limits);

/// How far along `line` the point is that is nearest to `sight`. Nothing if the two are nearly parallel.
std::optional<double> nearest_along(const WorldRay& line, const WorldRay& sight);

/// The plane's own point if that lies in the box, or else its point that is nearest to the box's centre.
glm::dvec3 pivot_of(const ClipPlane& plane, const Box& box);

/// The direction that the camera sees as `seen`, rightwards and upwards, on the near or the far half of a ball of
/// radius 1. Close to one of the world's axes, it is that axis.
glm::dvec3 direction_seen_as(const Camera& camera, const glm::dvec2& seen, bool near_half);

}  // namespace raylume::viewer
