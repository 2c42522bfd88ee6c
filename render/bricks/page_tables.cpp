#include "render/bricks/page_tables.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace raylume::bricks {
namespace {

constexpr std::size_t words_in_vector = 4;

}  // namespace

/// The first grid has an entry for each brick of the finest level that is not too large for that. Finer bricks hang
/// below.
class PageTables::Adder {
public:
    Adder(PageTables& tables, BrickTree& tree, std::size_t layer, int enough,
          const std::function<Record(Node&)>& record_of)
        : tables_(tables), tree_(tree), layer_(layer), enough_(enough), record_of_(record_of) {}

    void add(const PoolPlan& plan, int level, rays::LayerFrame& settings) {
        const LevelGrid& drawn = tree_.level(level);
        glm::ivec3 shifts{};
        for (root_level_ = std::max(level, enough_);; ++root_level_) {
            shifts = tree_.level(root_level_).halvings - drawn.halvings +
                     std::countr_zero(static_cast<unsigned>(plan.shape.side));
            for (std::size_t axis = 0; axis < 3; ++axis) {
                root_.at(axis) = ((drawn.size.at(axis) - 1) >> shifts[static_cast<int>(axis)]) + 1;
            }
            if (voxel_count(root_) <= plan.most_root_entries || root_level_ == tree_.top_level()) break;
        }
        first_word_ = std::ssize(tables_.words_);
        settings.first_page = static_cast<int>(first_word_);
        settings.page_shifts = shifts.x | shifts.y << 5 | shifts.z << 10;
        tables_.words_.resize(static_cast<std::size_t>(first_word_ + voxel_count(root_)));
        for (Node& top : tree_.tops()) paint(top);
    }

private:
    void paint(Node& node) {
        if (node.split && node.key.level > root_level_) {
            for (Node& child : node.children) paint(child);
            return;
        }
        const int entry = entry_of(node);
        const glm::ivec3 bits = tree_.level(node.key.level).halvings - tree_.level(root_level_).halvings;
        const auto start = [&](int axis, std::int64_t past) {
            const auto at = static_cast<std::size_t>(axis);
            return std::min((node.key.index.at(at) + past) << bits[axis], root_.at(at));
        };
        for (std::int64_t z = start(2, 0); z < start(2, 1); ++z) {
            for (std::int64_t y = start(1, 0); y < start(1, 1); ++y) {
                const auto row = tables_.words_.begin() + first_word_ + (z * root_[1] + y) * root_[0];
                std::fill(row + start(0, 0), row + start(0, 1), entry);
            }
        }
    }

    int entry_of(Node& node) {
        if (!node.split) {
            tables_.records_.push_back(record_of_(node));
            tables_.leaves_.push_back({&node, layer_, enough_});
            return static_cast<int>(tables_.records_.size()) - 1;
        }
        const glm::ivec3 bits = tree_.halvings_below(node);
        const std::size_t first = tables_.words_.size();
        tables_.words_.resize(first + (std::size_t{1} << (bits.x + bits.y + bits.z)));
        const Extent& start = node.children.front().key.index;
        for (Node& child : node.children) {
            const Extent& index = child.key.index;
            const std::int64_t row = ((index[2] - start[2]) << bits.y) + index[1] - start[1];
            const std::int64_t place = (row << bits.x) + index[0] - start[0];
            const int entry = entry_of(child);
            tables_.words_[first + static_cast<std::size_t>(place)] = entry;
        }
        return -(static_cast<int>(first) << 6 | bits.z << 4 | bits.y << 2 | bits.x);
    }

    PageTables& tables_;
    BrickTree& tree_;
    std::size_t layer_;
    int enough_;
    const std::function<Record(Node&)>& record_of_;
    int root_level_ = 0;
    Extent root_{};
    std::int64_t first_word_ = 0;
};

void PageTables::clear() {
    words_.assign(1, 0);  // No table starts at word 0.
    records_.clear();
    leaves_.clear();
}

void PageTables::add(BrickTree& tree, const PoolPlan& plan, int level, int enough, std::size_t layer,
                     const std::function<Record(Node&)>& record_of, rays::LayerFrame& settings) {
    Adder(*this, tree, layer, enough, record_of).add(plan, level, settings);
}

void PageTables::write(DeviceStore& pages, rays::Frame& frame) {
    const std::size_t first_record = (first_mark() + leaves_.size() + words_in_vector - 1) / words_in_vector;
    frame.first_mark = static_cast<int>(first_mark());
    frame.first_record = static_cast<int>(first_record);

    std::vector<int> head = words_;
    head.resize((first_record + records_.size() * PAGE_VECTORS) * words_in_vector);
    std::memcpy(&head[first_record * words_in_vector], records_.data(), std::span(records_).size_bytes());
    if (head == written_) {
        pages.write(std::as_bytes(std::span(head).subspan(first_mark(), leaves_.size())), first_mark() * sizeof(int));
    } else {
        written_.clear();
        pages.write(std::as_bytes(std::span(head)), 0);
        written_ = std::move(head);
    }
}

std::vector<PageTables::Leaf> PageTables::read_marks(const DeviceStore& pages) {
    marks_.resize(leaves_.size());
    pages.read(std::as_writable_bytes(std::span(marks_)), first_mark() * sizeof(int));
    std::vector<Leaf> marked;
    for (std::size_t i = 0; i < leaves_.size(); ++i) {
        if (marks_[i] != 0) marked.push_back(leaves_[i]);
    }
    return marked;
}

}  // namespace raylume::bricks
