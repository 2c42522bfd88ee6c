#pragma once
#include <memory>

#include "scene/volume.h"

namespace raylume {

/// The next level of a pyramid, computed as it is read. A voxel is the mean of the finer ones that it covers, each by
/// its share and without NaN; in a label map it is the label with the largest share, or the greatest of several such.
class HalvedVolume final : public VoxelSource {
public:
    /// Along each axis, `size` must be that of `finer`, or half of it rounded up.
    HalvedVolume(std::shared_ptr<const VoxelSource> finer, const Extent& size);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    /// Holds the finer voxels of the whole region meanwhile.
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

private:
    std::shared_ptr<const VoxelSource> finer_;
    VolumeInfo info_;
};

}  // namespace raylume
