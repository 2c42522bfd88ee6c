#pragma once
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace raylume {

/// No place or length is larger, which leaves room to multiply and add them.
inline constexpr double farthest_coordinate = 1e100;

/// An axis-aligned box in the world, empty until it includes something.
struct Box {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high{-std::numeric_limits<double>::infinity()};

    void include(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void include(const glm::dvec3& point) { include(Box{point, point}); }

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec3 centre() const { return empty() ? glm::dvec3(0) : (low + high) / 2.0; }
    [[nodiscard]] double diagonal() const { return empty() ? 0 : glm::distance(low, high); }

    bool operator==(const Box&) const = default;
};

}  // namespace raylume
