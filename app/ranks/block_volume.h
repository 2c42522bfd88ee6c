#pragma once
#include <optional>

#include "scene/scene.h"

namespace raylume::ranks {

/// A box of a layer's voxels, where the layer's transform puts them. It has no coarser levels: the whole volume's would
/// not fit the box, and ranks draw at full detail.
class BlockVolume final : public VoxelSource {
public:
    /// With `white`, the voxels are colours, and become bytes in which that stored value is 255.
    BlockVolume(const Layer& layer, const VoxelRegion& region, std::optional<double> white = {});

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override;

private:
    [[nodiscard]] VoxelRegion in_whole(VoxelRegion region) const;

    std::shared_ptr<const VoxelSource> whole_;
    Extent first_;
    std::optional<double> white_;
    VolumeInfo info_;
};

}  // namespace raylume::ranks
