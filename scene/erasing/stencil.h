#pragma once
#include <optional>
#include <vector>

#include "scene/erasing/shares.h"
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

/// Says how much an erasure leaves of each voxel: half or more of those whose centres it keeps.
class Stencil {
public:
    /// Reads the atoms' frames. Throws FileError.
    explicit Stencil(Erasure erasure);

    [[nodiscard]] const Erasure& erasure() const { return erasure_; }

    /// Many threads may call it at once. Throws FileError.
    [[nodiscard]] Shares shares(const VoxelBlock& block) const;

private:
    Erasure erasure_;
    std::vector<glm::dvec3> centres_;
};

// The three kinds of cut. Each settles whole blocks at once, and looks at single voxels only along its edge.
void cut_by_lasso(Shares& shares, const glm::dmat4& index_to_world, const Lasso& lasso);
void cut_by_labels(Shares& shares, const glm::dmat4& index_to_world, const LabelChoice& choice);
void cut_by_distance(Shares& shares, const glm::dmat4& index_to_world, std::span<const glm::dvec3> centres,
                     double reach);

}  // namespace raylume
