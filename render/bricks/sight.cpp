#include "render/bricks/sight.h"

#include <algorithm>

namespace raylume::bricks {

Sight::Sight(const rays::Frame& frame, const SceneSpace& space, const Layer& layer, const BrickTree& tree,
             Detail detail)
    : tree_(&tree),
      detail_(detail),
      pixel_at_the_camera_(frame.origin_spread),
      pixel_per_depth_(frame.direction_spread) {
    const glm::dmat4 placed = index_to_world(layer);
    const glm::dmat3 steps = glm::dmat3(placed) / space.radius;
    const glm::dvec3 forward = -glm::dvec3(frame.view_backward);
    const glm::dvec3 first_corner = space.point(glm::dvec3(placed * glm::dvec4(-0.5, -0.5, -0.5, 1)));
    depth_per_voxel_ = forward * steps;
    first_depth_ = glm::dot(forward, first_corner - glm::dvec3(frame.view_position));
    for (int index = 1; index <= tree.top_level(); ++index) {
        const LevelGrid& level = tree.level(index);
        double longest = 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (level.halvings[axis] > 0) longest = std::max(longest, glm::length(steps[axis]) * level.scale[axis]);
        }
        coarseness_.push_back(longest);
    }
}

double Sight::depth_of(const Node& node) const {
    const VoxelRegion region = tree_->region_of(node.key);
    double depth = first_depth_;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double rate = depth_per_voxel_[static_cast<int>(axis)];
        depth += rate * static_cast<double>(region.first.at(axis) + (rate < 0 ? region.size.at(axis) : 0));
    }
    return depth;
}

int Sight::level_for(const Node& node) const {
    return detail_ == Detail::full ? 0 : level_within(pixel_at_the_camera_ + pixel_per_depth_ * depth_of(node));
}

int Sight::level_within(double length) const {
    return static_cast<int>(std::ranges::find_if(coarseness_, [&](double side) { return side > length; }) -
                            coarseness_.begin());
}

bool hides(const Layer& layer, Mode mode, const conversion::Range& stored) {
    const bool labels = layer.kind == VolumeKind::labels;
    conversion::Range range = stored;
    // Among labels a gap is 0. So are gaps, and dim or negative values, among colours.
    if (layer.kind == VolumeKind::rgb || (labels && range.has_gaps)) range.include({0, 0});
    if (range.least > range.greatest) return true;
    const VolumeInfo& info = layer.voxels->info();
    const auto value_of = [&](long double number) { return static_cast<double>(number * info.slope + info.intercept); };
    const double low = std::min(value_of(range.least), value_of(range.greatest));
    const double high = std::max(value_of(range.least), value_of(range.greatest));
    if (mode == Mode::iso && (low == high || !labels)) return low == high || layer.iso < low || layer.iso > high;

    const TransferFunction& function = layer.transfer;
    if (function.at(low).w > 0 || function.at(high).w > 0) return false;
    const auto [from, to] =
        std::minmax({(low - function.offset) * function.scale, (high - function.offset) * function.scale});
    return std::none_of(std::ranges::lower_bound(function.points, from, {}, &TransferPoint::value),
                        std::ranges::upper_bound(function.points, to, {}, &TransferPoint::value),
                        [](const TransferPoint& point) { return point.opacity > 0; });
}

}  // namespace raylume::bricks
