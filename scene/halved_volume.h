#pragma once
#include <memory>

#include "scene/region_buffer.h"
#include "scene/volume.h"

namespace raylume {

/// The next level of a pyramid, computed as it is read. A voxel is the mean of the finer ones that it covers, each by
/// its share and without NaN; in a label map it is the label with the largest share, or the greatest of several such.
class HalvedVolume final : public VoxelSource {
public:
    /// Along each axis, `size` must be that of `finer`, or half of it rounded up.
    HalvedVolume(const std::shared_ptr<const VoxelSource>& finer, const Extent& size);
    /// For voxels that are taken for another kind than they say.
    HalvedVolume(std::shared_ptr<const VoxelSource> finer, const Extent& size, VolumeKind kind);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    /// Holds 2 MiB of finer voxels at a time, and reads none that are known to be constant.
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override;

    /// Far from the nearest level that is not computed, it settles for that level's voxel at the centre of each.
    bool read_quickly(const VoxelRegion& region, std::span<std::byte> out) const override;

    [[nodiscard]] double share_built() const override { return base_->share_built(); }

private:
    enum class Way : std::uint8_t { exactly, quickly, by_points };

    /// False if a stand-in went into it.
    bool compute(const VoxelRegion& part, const RegionBuffer& out, Way way) const;

    std::shared_ptr<const VoxelSource> finer_;
    const VoxelSource* base_;  ///< The nearest finer level that is not computed.
    VolumeInfo info_;
};

}  // namespace raylume
