#include "io/bulk/placement.h"

#include <algorithm>
#include <cmath>

namespace raylume {

glm::dmat4 swap_ras_and_lps(glm::dmat4 index_to_world) {
    for (int column = 0; column < 4; ++column) {
        // Negation would turn 0 into -0, which shows when printed.
        for (int row = 0; row < 2; ++row) index_to_world[column][row] = 0.0 - index_to_world[column][row];
    }
    return index_to_world;
}

void place_volume(VolumeInfo& info, std::span<const glm::dvec3> steps, const glm::dvec3& origin) {
    const glm::dvec3 x = steps.empty() ? glm::dvec3(1, 0, 0) : steps[0];
    const glm::dvec3 aside = std::abs(x.z) < glm::length(x) / 2 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0);
    const glm::dvec3 y = steps.size() > 1 ? steps[1] : glm::normalize(glm::cross(aside, x)) * glm::length(x);
    const glm::dvec3 normal = glm::cross(x, y);
    const double thickness = std::min(glm::length(x), glm::length(y));
    const glm::dvec3 z = steps.size() > 2          ? steps[2]
                         : normal == glm::dvec3(0) ? normal
                                                   : glm::normalize(normal) * thickness;
    info.index_to_world = {glm::dvec4(x, 0), glm::dvec4(y, 0), glm::dvec4(z, 0), glm::dvec4(origin, 1)};
}

double stated_spacing(double spacing, VolumeInfo& info) {
    if (std::isfinite(spacing) && spacing != 0) return spacing;
    info.spacing_known = false;
    return 1;
}

bool looks_like_rgb(const VolumeInfo& info) {
    return info.type == VoxelType::uint8 && (info.channels == 3 || info.channels == 4);
}

}  // namespace raylume
