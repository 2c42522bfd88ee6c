#include "scene/level_sizes.h"

#include <algorithm>
#include <limits>
#include <numbers>

namespace raylume {

Extent brick_size(const Extent& grid) {
    constexpr std::int64_t edge = 64;
    Extent brick{std::min(grid[0], edge), std::min(grid[1], edge), std::min(grid[2], edge)};
    for (Extent before{}; before != brick;) {
        before = brick;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Extent wider = brick;
            wider.at(axis) = std::min(2 * brick.at(axis), grid.at(axis));
            if (voxel_count(wider) <= edge * edge * edge) brick = wider;
        }
    }
    return brick;
}

Extent halved_size(const VolumeInfo& info, Extent size) {
    const glm::dmat4 steps = info.index_to_world * coarse_to_fine(size, info.size);
    std::array<double, 3> spacing{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        spacing.at(axis) =
            size.at(axis) > 1 ? glm::length(steps[static_cast<int>(axis)]) : std::numeric_limits<double>::infinity();
    }
    // An axis beyond this is nearer to the halved finest one if it stays as it is.
    const double limit = std::ranges::min(spacing) * std::numbers::sqrt2;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!(spacing.at(axis) > limit)) size.at(axis) = (size.at(axis) + 1) / 2;
    }
    return size;
}

std::vector<Extent> pyramid_sizes(const VolumeInfo& info) {
    std::vector<Extent> sizes{info.size};
    while (brick_size(sizes.back()) != sizes.back()) sizes.push_back(halved_size(info, sizes.back()));
    return sizes;
}

glm::dmat4 coarse_to_fine(const Extent& coarse, const Extent& fine) {
    glm::dmat4 matrix(1);
    for (int axis = 0; axis < 3; ++axis) {
        const auto place = static_cast<std::size_t>(axis);
        const double ratio = static_cast<double>(fine.at(place)) / static_cast<double>(coarse.at(place));
        matrix[axis][axis] = ratio;
        matrix[3][axis] = (ratio - 1) / 2;
    }
    return matrix;
}

}  // namespace raylume
