#pragma once
#include <functional>

#include "render/bricks/brick_tree.h"
#include "render/device.h"

namespace raylume::bricks {

using Record = std::array<glm::vec4, PAGE_VECTORS>;

/// The start of STORE_PAGES, as render/rays/bricks.h reads it: all layers' page tables, then the marks and the records.
class PageTables {
public:
    struct Leaf {
        Node* node;
        std::size_t layer;
        int enough;  ///< A level that is fine enough for its table, wherever the camera is.
    };

    /// Starts anew.
    void clear();

    /// Adds a table whose leaves are the tree's nodes that are not `split`, for the voxel space of `level`.
    void add(BrickTree& tree, const PoolPlan& plan, int level, int enough, std::size_t layer,
             const std::function<Record(Node&)>& record_of, rays::LayerFrame& settings);

    /// Puts it just before the next table.
    void add_word(int word) { words_.push_back(word); }

    /// With no mark set.
    void write(DeviceStore& pages, rays::Frame& frame);

    /// The leaves that rays have asked for since.
    [[nodiscard]] std::vector<Leaf> read_marks(const DeviceStore& pages);

    /// Call it when something else has used that part of the store.
    void forget_written() { written_.clear(); }

private:
    class Adder;

    [[nodiscard]] std::size_t first_mark() const { return words_.size(); }

    std::vector<int> words_;
    std::vector<Record> records_;
    std::vector<Leaf> leaves_;
    std::vector<int> written_;
    std::vector<int> marks_;
};

}  // namespace raylume::bricks
