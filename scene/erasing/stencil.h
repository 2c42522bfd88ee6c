#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "scene/erasing/shares.h"
#include "scene/pyramid.h"
#include "scene/scene.h"

namespace raylume {

/// A mask, with the label map that it names.
struct LabelChoice {
    std::shared_ptr<const VoxelSource> voxels;
    std::int64_t channel = 0;
    std::int64_t frame = 0;
    glm::dmat4 index_to_world{1};
    std::vector<std::int64_t> labels;  ///< In ascending order. Empty for all but 0.
    bool inverted = false;

    bool operator==(const LabelChoice&) const = default;
};

/// All that decides which of a layer's voxels are erased, and nothing else.
struct Erasure {
    glm::dmat4 index_to_world{1};
    std::vector<Lasso> lassos;
    std::optional<LabelChoice> mask;
    std::vector<SphereGroup> atoms;  ///< Unless there are none, only what is within `reach` of their selection stays.
    double reach = 0;

    bool operator==(const Erasure&) const = default;
};

/// Nothing if all of the layer stays. It reads no file.
std::optional<Erasure> erasure_of(const Scene& scene, const Layer& layer);

/// What can be said of a block's shares at once.
enum class Fate : std::uint8_t { erased, unknown, kept };

/// Says how much an erasure leaves of each voxel: half or more of those whose centres it keeps.
class Stencil {
public:
    /// Reads the atoms' frames. Throws FileError.
    explicit Stencil(Erasure erasure);

    [[nodiscard]] const Erasure& erasure() const { return erasure_; }

    /// Many threads may call it at once. Throws FileError.
    [[nodiscard]] Shares shares(const VoxelBlock& block) const;

    /// Likewise, but reads the mask by read_quickly(), and clears `exact` if that was rough.
    [[nodiscard]] Shares shares_quickly(const VoxelBlock& block, bool& exact) const;

    /// Reads nothing, and takes no longer for a larger block.
    [[nodiscard]] Fate fate_of(const VoxelBlock& block) const;

    /// The same cuts for a coarser level, with a mask that is about as coarse.
    [[nodiscard]] Stencil for_level(const glm::dmat4& level_to_index) const;

private:
    [[nodiscard]] Shares shares_with(const VoxelBlock& block, const std::optional<LabelChoice>& mask) const;

    Erasure erasure_;
    std::shared_ptr<const std::vector<glm::dvec3>> centres_;
    Levels mask_levels_;  ///< Shared by the stencils of the coarse levels.
};

// The three kinds of cut. Each settles whole blocks at once, and looks at single voxels only along its edge.
void cut_by_lasso(Shares& shares, const glm::dmat4& index_to_world, const Lasso& lasso);
void cut_by_labels(Shares& shares, const glm::dmat4& index_to_world, const LabelChoice& choice);
void cut_by_distance(Shares& shares, const glm::dmat4& index_to_world, std::span<const glm::dvec3> centres,
                     double reach);

Fate fate_by_lasso(const VoxelBlock& block, const glm::dmat4& index_to_world, const Lasso& lasso);
Fate fate_by_labels(const VoxelBlock& block, const glm::dmat4& index_to_world, const LabelChoice& choice);
Fate fate_by_distance(const VoxelBlock& block, const glm::dmat4& index_to_world, std::span<const glm::dvec3> centres,
                      double reach);

}  // namespace raylume
