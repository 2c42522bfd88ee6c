#pragma once
#include <glm/mat3x3.hpp>
#include <memory>
#include <vector>

#include "scene/volume.h"

namespace raylume {

/// Takes a place in a crystal to one that is just like it, both in fractions of the cell's edges.
struct SymmetryOperation {
    glm::dmat3 turn{1};
    glm::dvec3 shift{0};
};

/// How a map's voxels lie in a crystal whose cell has a corner at the world's origin.
struct Crystal {
    glm::dmat3 edges{1};  ///< Of the cell, one a column.
    std::vector<SymmetryOperation> operations;
};

/// A crystal's map on its own grid, continued to fill a box. Where no copy of the map reaches, it is NaN.
/// The map's levels and bounds do not apply to the box. A large box is worked out as it is read, and takes no memory.
class RepeatedMap final : public VoxelSource {
public:
    /// Takes the first channel and frame. Throws Error if the box holds too many voxels.
    RepeatedMap(std::shared_ptr<const VoxelSource> map, const Crystal& crystal, const Box& box);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

    [[nodiscard]] const VoxelSource& original() const { return *map_; }

private:
    /// Fills `out` with the voxels from `first` along x.
    void compute_row(const Extent& first, std::span<float> out) const;

    std::shared_ptr<const VoxelSource> map_;
    VolumeInfo info_;
    glm::dvec3 period_{1};            ///< The cell's edges, in voxels.
    std::vector<glm::dmat4> copies_;  ///< Each takes the box's indices to the map's.
    std::vector<float> known_;        ///< The map's values, unless `values_` has replaced them.
    std::vector<float> values_;       ///< All of a small box.
};

}  // namespace raylume
