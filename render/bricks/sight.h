#pragma once
#include "render/bricks/brick_tree.h"
#include "render/frame_settings.h"

namespace raylume::bricks {

/// How near a frame's camera is to a layer's bricks, and so how fine they must be.
class Sight {
public:
    Sight(const rays::Frame& frame, const SceneSpace& space, const Layer& layer, const BrickTree& tree, Detail detail);

    /// Of its nearest corner, along the view, in scene units.
    [[nodiscard]] double depth_of(const Node& node) const;

    /// The coarsest level that will do there.
    [[nodiscard]] int level_for(const Node& node) const;

    /// The coarsest that makes no voxel longer than this, in scene units.
    [[nodiscard]] int level_within(double length) const;

private:
    const BrickTree* tree_;
    Detail detail_;
    glm::dvec3 depth_per_voxel_;
    double first_depth_;
    double pixel_at_the_camera_;
    double pixel_per_depth_;
    std::vector<double> coarseness_;  ///< From level 1 on, the longest side that was made longer.
};

/// Whether no value in the range can show in a layer's mode, which is dvr or iso.
bool hides(const Layer& layer, Mode mode, const conversion::Range& stored);

}  // namespace raylume::bricks
