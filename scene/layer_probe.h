#pragma once
#include <optional>
#include <vector>

#include "scene/erasing/stencil.h"

namespace raylume {

/// What the layer's transfer function reads at each voxel of a block, with x fastest. Throws FileError.
std::vector<double> read_layer_values(const Layer& layer, const VoxelBlock& block);

/// The same, if it is known without reading that all of the block has one value. NaN in a gap.
std::optional<double> known_layer_value(const Layer& layer, const VoxelBlock& block);

/// Reads a layer at places that follow each other closely, a small block at a time. Places are voxel indices.
/// The scene must outlive it. Throws FileError.
class LayerProbe {
public:
    LayerProbe(const Scene& scene, const Layer& layer);

    /// Interpolated, except in a label map. NaN in a gap.
    [[nodiscard]] double value_at(const glm::dvec3& place);
    /// In data values for each world unit.
    [[nodiscard]] double gradient_at(const glm::dvec3& place);
    [[nodiscard]] bool is_erased(const glm::dvec3& place);

private:
    /// Returns the place, moved in between the outermost centres.
    glm::dvec3 reach(const glm::dvec3& place);
    [[nodiscard]] std::size_t offset_of(const glm::dvec3& voxel) const;
    template <typename Number>
    [[nodiscard]] double interpolated(std::span<const Number> numbers, const glm::dvec3& place) const;

    const Layer& layer_;
    glm::dvec3 last_voxel_;
    glm::dmat3 gradient_to_world_;
    std::optional<Stencil> stencil_;
    std::optional<glm::dvec3> cell_;  ///< Which block is held.
    VoxelBlock block_;
    std::vector<double> values_;
    std::optional<Shares> shares_;
};

}  // namespace raylume
