#pragma once
#include <cstdint>
#include <optional>
#include <span>

#include "scene/volume.h"

namespace raylume {

/// A cube of 16-bit voxels around the world's origin that takes no memory: they are computed whenever they are read.
class ComputedVolume : public VoxelSource {
public:
    [[nodiscard]] const VolumeInfo& info() const final { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const final;

protected:
    /// `info` gives all but the format, type, size and place.
    ComputedVolume(VolumeInfo info, std::int64_t edge, const glm::dvec3& spacing);

    /// Where a voxel's centre lies along an axis, between -1 and 1 at the cube's faces.
    [[nodiscard]] float place_of(std::int64_t index) const { return (static_cast<float>(index) + 0.5F) * step_ - 1; }
    [[nodiscard]] float step() const { return step_; }

    /// Computes a region that is one slice deep.
    virtual void compute_slice(const VoxelRegion& region, std::span<std::int16_t> out) const = 0;

private:
    VolumeInfo info_;
    float step_;
};

}  // namespace raylume
