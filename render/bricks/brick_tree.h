#pragma once
#include <glm/vec3.hpp>

#include "render/bricks/brick_reader.h"

namespace raylume::bricks {

/// Counts the passes that rays have made. 0 is before the first.
using Stamp = std::uint64_t;

/// One brick of one level, whether or not it has been read.
struct Node {
    BrickKey key;
    Node* parent = nullptr;
    std::vector<Node> children;  ///< Empty until it is opened. Then all that lie in the volume, x fastest.

    std::optional<conversion::Range> bounds;  ///< Of the volume's own stored values here, so of all finer bricks too.
    std::optional<conversion::Range> own;     ///< Of this level's, once it has been read.

    int slot = -1;
    int swatch = -1;                ///< In place of a slot, if all its texels are the same.
    std::uint32_t rough_round = 0;  ///< In which a stand-in was last read.
    bool rough = false;
    bool lost = false;
    bool flawed = false;  ///< Its border was lost.
    bool split = false;   ///< The page table that is being made goes on to its children.

    Stamp visited = 0;  ///< When a ray last asked for it or for a finer brick within it.
    Stamp needed = 0;   ///< When its own texels were last wanted.

    Stamp judged = 0;  ///< The look that the next two were worked out for.
    bool bounds_hidden = false;
    bool own_hidden = false;

    [[nodiscard]] bool has_texels() const { return slot >= 0 || swatch >= 0; }

    /// Known to hold one value, or only gaps, on every level.
    [[nodiscard]] bool is_constant() const {
        return bounds && (bounds->has_gaps ? bounds->least > bounds->greatest : bounds->least == bounds->greatest);
    }
};

struct LevelGrid {
    Extent size{};
    Extent bricks{};
    glm::ivec3 halvings{0};  ///< Since the volume's own voxels.
    glm::dvec3 scale{1};     ///< From its voxel space to that of the volume.
    glm::dvec3 shift{0};
};

/// The bricks of a pyramid as a tree, which is only built where rays have been.
class BrickTree {
public:
    explicit BrickTree(const BrickReader& reader);

    [[nodiscard]] const LevelGrid& level(int index) const { return levels_[static_cast<std::size_t>(index)]; }
    [[nodiscard]] int top_level() const { return static_cast<int>(levels_.size()) - 1; }
    [[nodiscard]] std::span<Node> tops() { return tops_; }

    /// For each axis, how often its box is halved to give its children's.
    [[nodiscard]] glm::ivec3 halvings_below(const Node& node) const {
        return level(node.key.level).halvings - level(node.key.level - 1).halvings;
    }

    /// The part of the volume's own voxels that it stands for.
    [[nodiscard]] VoxelRegion region_of(const BrickKey& key) const;

    /// Gives it children, if it has none yet and can have some. Says whether it has them now.
    bool open(Node& node);

    [[nodiscard]] Node* find(const BrickKey& key);

    /// Calls `visit` for every node.
    void each(const auto& visit) { each_of(tops_, visit); }

    /// If it has grown large, forgets the parts that hold no slot and have not been visited since then.
    void prune(Stamp since);

private:
    static void each_of(std::vector<Node>& nodes, const auto& visit) {
        for (Node& node : nodes) {
            visit(node);
            each_of(node.children, visit);
        }
    }
    [[nodiscard]] std::vector<Node> make_nodes(int level_index, const Extent& first, const Extent& end, Node* parent);
    [[nodiscard]] std::optional<conversion::Range> known_bounds(const BrickKey& key) const;
    bool prune(Node& node, Stamp since);

    std::shared_ptr<const VoxelSource> volume_;
    BrickShape shape_;
    VoxelRegion plane_;  ///< Has the channel and the frame.
    int channels_;
    std::vector<LevelGrid> levels_;
    std::size_t node_count_ = 0;
    std::size_t pruned_count_ = 0;
    std::vector<Node> tops_;
};

}  // namespace raylume::bricks
