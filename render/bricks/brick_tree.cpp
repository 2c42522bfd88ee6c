#include "render/bricks/brick_tree.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

namespace raylume::bricks {
namespace {

/// They take some 50 MB.
constexpr std::size_t plenty_of_nodes = 200'000;

std::int64_t halved(std::int64_t count, int halvings) { return ((count - 1) >> halvings) + 1; }

}  // namespace

BrickTree::BrickTree(const BrickReader& reader)
    : volume_(reader.levels.front()),
      shape_(reader.shape),
      plane_{.channel = reader.channel, .frame = reader.frame},
      channels_(reader.channels()) {
    const glm::dmat4& own = volume_->info().index_to_world;
    const glm::dmat3 to_own = glm::inverse(glm::dmat3(own));
    for (const auto& source : reader.levels) {
        LevelGrid grid{.size = source->info().size};
        const glm::dmat4& placed = source->info().index_to_world;
        const glm::dvec3 first_centre = to_own * glm::dvec3(placed[3] - own[3]) + 0.5;
        for (int axis = 0; axis < 3; ++axis) {
            const auto at = static_cast<std::size_t>(axis);
            grid.bricks.at(at) = (grid.size.at(at) + shape_.side - 1) / shape_.side;
            if (levels_.empty()) continue;
            const LevelGrid& finer = levels_.back();
            const double scale = (to_own * glm::dvec3(placed[axis]))[axis];
            const auto step = static_cast<int>(std::lround(std::log2(scale / finer.scale[axis])));
            grid.halvings[axis] = finer.halvings[axis] + step;
            grid.bricks.at(at) = std::max(grid.bricks.at(at), halved(finer.bricks.at(at), step));
            if (grid.halvings[axis] == 0) continue;
            grid.scale[axis] = scale;
            grid.shift[axis] = first_centre[axis] - scale / 2;
        }
        levels_.push_back(grid);
    }
    tops_ = make_nodes(top_level(), {}, levels_.back().bricks, nullptr);
}

VoxelRegion BrickTree::region_of(const BrickKey& key) const {
    VoxelRegion region = plane_;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t length = std::int64_t{shape_.side} << level(key.level).halvings[static_cast<int>(axis)];
        const std::int64_t whole = level(0).size.at(axis);
        region.first.at(axis) = std::min(key.index.at(axis) * length, whole - 1);
        region.size.at(axis) = std::min(length, whole - region.first.at(axis));
    }
    return region;
}

std::optional<conversion::Range> BrickTree::known_bounds(const BrickKey& key) const {
    VoxelRegion region = region_of(key);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t end = region.first.at(axis) + region.size.at(axis) + shape_.border.at(axis);
        region.first.at(axis) = std::max<std::int64_t>(region.first.at(axis) - shape_.border.at(axis), 0);
        region.size.at(axis) = std::min(end, level(0).size.at(axis)) - region.first.at(axis);
    }
    conversion::Range all;
    for (int colour = 0; colour < channels_; ++colour, ++region.channel) {
        const std::optional<StoredBounds> bounds = volume_->known_bounds(region);
        if (!bounds) return std::nullopt;
        all.has_gaps |= bounds->has_gaps;
        if (bounds->least <= bounds->greatest) all.include({bounds->least, bounds->greatest});
    }
    return all;
}

std::vector<Node> BrickTree::make_nodes(int level_index, const Extent& first, const Extent& end, Node* parent) {
    std::vector<Node> nodes;
    for (std::int64_t z = first[2]; z < end[2]; ++z) {
        for (std::int64_t y = first[1]; y < end[1]; ++y) {
            for (std::int64_t x = first[0]; x < end[0]; ++x) {
                Node& node = nodes.emplace_back(Node{.key = {level_index, {x, y, z}}, .parent = parent});
                node.bounds = known_bounds(node.key);
                if (!node.bounds && parent != nullptr) node.bounds = parent->bounds;
            }
        }
    }
    node_count_ += nodes.size();
    return nodes;
}

bool BrickTree::open(Node& node) {
    if (node.children.empty() && node.key.level > 0) {
        const glm::ivec3 halvings = halvings_below(node);
        Extent first{};
        Extent end{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const int bits = halvings[static_cast<int>(axis)];
            first.at(axis) = node.key.index.at(axis) << bits;
            end.at(axis) = std::min((node.key.index.at(axis) + 1) << bits, level(node.key.level - 1).bricks.at(axis));
        }
        node.children = make_nodes(node.key.level - 1, first, end, &node);
    }
    return !node.children.empty();
}

Node* BrickTree::find(const BrickKey& key) {
    std::span<Node> among = tops_;
    for (int index = top_level(); index >= key.level; --index) {
        const glm::ivec3 bits = level(index).halvings - level(key.level).halvings;
        const BrickKey above{index, {key.index[0] >> bits.x, key.index[1] >> bits.y, key.index[2] >> bits.z}};
        const auto found = std::ranges::find(among, above, &Node::key);
        if (found == among.end()) return nullptr;
        if (index == key.level) return &*found;
        among = found->children;
    }
    return nullptr;
}

/// Says whether the node must stay.
bool BrickTree::prune(Node& node, Stamp since) {
    bool keeps = false;
    for (Node& child : node.children) keeps |= prune(child, since);
    if (!keeps) {
        node_count_ -= node.children.size();
        node.children = std::vector<Node>();
    }
    return keeps || node.slot >= 0 || node.visited >= since;
}

void BrickTree::prune(Stamp since) {
    if (node_count_ < pruned_count_ + plenty_of_nodes) return;
    for (Node& top : tops_) prune(top, since);
    pruned_count_ = node_count_;
}

}  // namespace raylume::bricks
