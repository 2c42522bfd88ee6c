#include "scene/transfer_function.h"

#include <algorithm>
#include <glm/common.hpp>

namespace raylume {

glm::dvec4 TransferFunction::at(double value) const {
    if (points.empty()) return glm::dvec4(0);
    const auto rgba = [](const TransferPoint& point) { return glm::dvec4(point.colour, point.opacity); };
    const double place = (value - offset) * scale;
    const auto above = std::ranges::upper_bound(points, place, {}, &TransferPoint::value);
    if (above == points.begin()) return rgba(points.front());
    if (above == points.end()) return rgba(points.back());
    const TransferPoint& below = *(above - 1);
    return glm::mix(rgba(below), rgba(*above), (place - below.value) / (above->value - below.value));
}

}  // namespace raylume
