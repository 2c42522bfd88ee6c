#pragma once
#include <array>
#include <glm/mat4x4.hpp>

#include "scene/box.h"

namespace raylume {

/// Bit 0, 1 and 2 of a corner's number say whether it is on the high side along x, y and z.
inline std::array<glm::dvec3, 8> corners_of(const Box& box, const glm::dmat4& moved_by = glm::dmat4(1)) {
    std::array<glm::dvec3, 8> corners{};
    for (unsigned i = 0; i < corners.size(); ++i) {
        const glm::bvec3 upper((i & 1U) != 0, (i & 2U) != 0, (i & 4U) != 0);
        corners[i] = moved_by * glm::dvec4(glm::mix(box.low, box.high, upper), 1);
    }
    return corners;
}

}  // namespace raylume
