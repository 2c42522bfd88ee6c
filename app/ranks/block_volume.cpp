#include "app/ranks/block_volume.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "render/texel_conversion.h"

namespace raylume::ranks {

BlockVolume::BlockVolume(const Layer& layer, const VoxelRegion& region, std::optional<double> white)
    : whole_(layer.voxels), first_(region.first), white_(white), info_(whole_->info()) {
    info_.size = region.size;
    info_.index_to_world = glm::translate(index_to_world(layer), glm::dvec3(first_[0], first_[1], first_[2]));
    if (white) {
        info_.type = VoxelType::uint8;
        info_.slope *= *white / 255;
    }
}

VoxelRegion BlockVolume::in_whole(VoxelRegion region) const {
    for (std::size_t axis = 0; axis < 3; ++axis) region.first[axis] += first_[axis];
    return region;
}

void BlockVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (!white_) return whole_->read(in_whole(region), out);
    visit_type(whole_->info().type, [&]<typename Stored>(Stored) {
        std::vector<Stored> stored(static_cast<std::size_t>(voxel_count(region.size)));
        whole_->read(in_whole(region), std::as_writable_bytes(std::span(stored)));
        std::ranges::transform(stored, out.begin(), [gain = 255 / *white_](Stored value) {
            return std::byte{conversion::colour_level(value, gain)};
        });
    });
}

std::optional<StoredBounds> BlockVolume::known_bounds(const VoxelRegion& region) const {
    return white_ ? std::nullopt : whole_->known_bounds(in_whole(region));
}

}  // namespace raylume::ranks
