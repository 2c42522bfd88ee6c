#include "scene/computed_volume.h"

#include <cstring>
#include <vector>

namespace raylume {

ComputedVolume::ComputedVolume(VolumeInfo info, std::int64_t edge, const glm::dvec3& spacing)
    : info_(std::move(info)), step_(2 / static_cast<float>(edge)) {
    info_.format = "builtin";
    info_.type = VoxelType::int16;
    info_.size = {edge, edge, edge};
    for (int axis = 0; axis < 3; ++axis) info_.index_to_world[axis][axis] = spacing[axis];
    info_.index_to_world[3] = glm::dvec4(-spacing * (static_cast<double>(edge - 1) / 2), 1);
}

void ComputedVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    // `out` need not be aligned.
    std::vector<std::int16_t> voxels(static_cast<std::size_t>(region.size[0] * region.size[1]));
    const std::size_t slice_bytes = std::span(voxels).size_bytes();
    VoxelRegion slice{region.first, {region.size[0], region.size[1], 1}};
    for (std::size_t z = 0; z < static_cast<std::size_t>(region.size[2]); ++z, ++slice.first[2]) {
        compute_slice(slice, voxels);
        std::memcpy(out.data() + z * slice_bytes, voxels.data(), slice_bytes);
    }
}

}  // namespace raylume
