#pragma once
#include <memory>
#include <mutex>

#include "scene/erasing/stencil.h"

namespace raylume {

/// What takes the place of erased voxels.
struct Filling {
    double value = 0;     ///< In the data's units. NaN leaves gaps.
    bool blends = false;  ///< Voxels on a cut's edge lie between this value and their own.

    bool operator==(const Filling& other) const;
};

/// Another source's voxels, less what a stencil erases. It keeps none of them. Its type is wider than the source's
/// only if that cannot hold the filling.
class ErasedVolume final : public VoxelSource, public LevelsAsLabels {
public:
    ErasedVolume(std::shared_ptr<const VoxelSource> whole, Stencil stencil, const Filling& filling);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;
    bool read_quickly(const VoxelRegion& region, std::span<std::byte> out) const override;
    [[nodiscard]] std::shared_ptr<const VoxelSource> coarser() const override;
    [[nodiscard]] std::shared_ptr<const VoxelSource> coarser_as_labels() const override;
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override;
    [[nodiscard]] double share_built() const override;

    [[nodiscard]] bool is_of(const VoxelSource& whole, const Erasure& erasure, const Filling& filling) const;

private:
    /// A level of the whole source with the same cuts. It is made once, since its address is its identity.
    struct Level {
        std::once_flag made;
        std::shared_ptr<const VoxelSource> erased;
    };

    [[nodiscard]] std::shared_ptr<const VoxelSource> erased(Level& level,
                                                            const std::shared_ptr<const VoxelSource>& whole) const;
    bool read_with(const Shares& shares, const VoxelRegion& region, std::span<std::byte> out, bool quickly) const;

    std::shared_ptr<const VoxelSource> whole_;
    Stencil stencil_;
    Filling filling_;
    VolumeInfo info_;
    double stored_filling_;
    mutable Level coarser_;
    mutable Level coarser_as_labels_;
};

}  // namespace raylume
