#include "scene/volume.h"

#include <algorithm>

namespace raylume {

glm::dvec3 VolumeInfo::spacing() const {
    const auto step = [&](int axis) { return glm::length(glm::dvec3(index_to_world[axis])); };
    return {step(0), step(1), step(2)};
}

double VolumeInfo::smallest_spacing() const {
    const glm::dvec3 steps = spacing();
    return std::min({steps.x, steps.y, steps.z});
}

Box VolumeInfo::bounds(double margin) const {
    Box box;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const auto index = [&](unsigned axis) {
            return (corner >> axis & 1U) != 0 ? static_cast<double>(size.at(axis) - 1) + margin : -margin;
        };
        box.include(glm::dvec3(index_to_world * glm::dvec4(index(0), index(1), index(2), 1)));
    }
    return box;
}

std::vector<VoxelRegion> split_into_slabs(const VoxelRegion& whole, std::int64_t most_voxels) {
    const auto [width, height, depth] = whole.size;
    const std::int64_t slices = std::max<std::int64_t>(most_voxels / (width * height), 1);
    const std::int64_t rows = std::clamp<std::int64_t>(most_voxels / width, 1, height);
    std::vector<VoxelRegion> slabs;
    for (std::int64_t z = 0; z < depth; z += slices) {
        for (std::int64_t y = 0; y < height; y += rows) {
            slabs.push_back({{whole.first[0], whole.first[1] + y, whole.first[2] + z},
                             {width, std::min(rows, height - y), std::min(slices, depth - z)},
                             whole.channel,
                             whole.frame});
        }
    }
    return slabs;
}

}  // namespace raylume
