#include "render/sphere_order.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <memory>
#include <span>

#include "render/tree_shape.h"

namespace raylume {
namespace {

constexpr std::size_t spheres_worth_a_task = 4096;

struct Entry {
    glm::vec4 shape;  ///< Centre and radius.
    int index;
};

int axis_for(std::span<const Entry> entries) {
    glm::vec4 low = entries.front().shape;
    glm::vec4 high = low;
    for (const Entry& entry : entries) {
        low = glm::min(low, entry.shape);
        high = glm::max(high, entry.shape);
    }
    return parting_axis({low.x, low.y, low.z, low.w}, {high.x, high.y, high.z, high.w});
}

/// Orders the entries of the leaves from `first` to `end`.
void part(Entry* all, const TreeShape& tree, int first, int end, const Progress& progress) {
    if (end - first < 2) return;
    const int middle = (first + end) / 2;
    const std::span entries(all + tree.first_slot(first), all + tree.first_slot(end));
    const int axis = axis_for(entries);
    std::nth_element(all + tree.first_slot(first), all + tree.first_slot(middle), all + tree.first_slot(end),
                     [axis](const Entry& a, const Entry& b) {
                         return a.shape[axis] != b.shape[axis] ? a.shape[axis] < b.shape[axis] : a.index < b.index;
                     });
    const auto left = [&] { part(all, tree, first, middle, progress); };
    const auto right = [&] { part(all, tree, middle, end, progress); };
    if (entries.size() < spheres_worth_a_task) {
        left();
        right();
    } else {
        progress.throw_if_cancelled();
        tbb::parallel_invoke(left, right);
    }
}

}  // namespace

std::vector<int> sphere_order(const SphereSource& spheres, const Progress& progress) {
    const auto count = static_cast<std::size_t>(spheres.count());
    const auto entries = std::make_unique_for_overwrite<Entry[]>(count);
    spheres.for_each(0, spheres.count(), [&](std::int64_t index, const glm::vec4& shape, const glm::vec4& /*colour*/) {
        entries[index] = {{shape.x, shape.y, shape.z, std::sqrt(shape.w)}, static_cast<int>(index)};
    });
    const TreeShape tree(static_cast<int>(count));
    part(entries.get(), tree, 0, tree.leaves, progress);
    std::vector<int> order(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t slot) { order[slot] = entries[slot].index; });
    return order;
}

}  // namespace raylume
