#pragma once
#include "app/ranks/blocks.h"
#include "app/ranks/team.h"
#include "scene/progress.h"

namespace raylume::ranks {

/// One rank's block of the scenes that it is shown. While the layers stay in place they keep their sources, so what was
/// uploaded stays good.
class OwnBlock {
public:
    explicit OwnBlock(Team& team) : team_(team) {}

    /// The scene with only the voxels around the block. All ranks call it, once its erasing has been applied.
    Scene cut_down(const Scene& whole, Progress& progress);

    /// Of the last scene.
    [[nodiscard]] const Block& block() const { return block_; }

private:
    /// What a layer's share depends on.
    struct Placed {
        std::shared_ptr<const VoxelSource> voxels;
        glm::dmat4 index_to_world{1};
        std::optional<std::array<std::int64_t, 2>> wide_colours;  ///< Their first channel, and their frame.

        bool operator==(const Placed&) const = default;
    };

    double white_of(const Layer& layer, const VoxelRegion& own, Progress& progress);

    Team& team_;
    Block block_;
    std::vector<Placed> placed_;
    std::vector<std::shared_ptr<const VoxelSource>> shares_;
};

}  // namespace raylume::ranks
