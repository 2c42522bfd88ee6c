#include "render/bricks/pool_plan.h"

#include <algorithm>
#include <cmath>

#include "render/frame.h"

namespace raylume::bricks {
namespace {

/// A segment's samples lie 3.31 voxels from its midpoint, and their gradients read 1.5 further.
constexpr std::int64_t full_border = 5;
constexpr std::int64_t border_at_the_ends = 3;

std::int64_t parts_of(std::int64_t length, std::int64_t part) { return (length + part - 1) / part; }

/// The grid of at most `count` slots that has the most.
Extent arrange(std::int64_t count, const Extent& slot, std::int64_t largest_side) {
    const auto reach = static_cast<std::int64_t>(2 * std::cbrt(static_cast<double>(count))) + 1;
    Extent best{};
    for (std::int64_t x = std::min(reach, largest_side / slot[0]); x > 0; --x) {
        for (std::int64_t y = std::min(reach, largest_side / slot[1]); y > 0; --y) {
            const Extent grid{x, y, std::min(count / (x * y), largest_side / slot[2])};
            if (voxel_count(grid) > voxel_count(best)) best = grid;
        }
    }
    return best;
}

/// How far a plan comes to having enough slots: 1 if it has.
struct Rated {
    std::optional<PoolPlan> plan;
    double share = 0;
    bool holds_any_ray = false;
};

Rated plan_for_side(const Extent& volume, TexelFormat format, std::uint64_t bytes, std::int64_t largest_side,
                    int side) {
    PoolPlan plan{BrickShape(volume, side), format};
    const Extent grid{parts_of(volume[0], side), parts_of(volume[1], side), parts_of(volume[2], side)};
    const std::int64_t on_a_ray = grid[0] + grid[1] + grid[2];
    const std::int64_t finest = voxel_count(grid);
    const std::int64_t all = finest + finest / 3 + on_a_ray + 16;  // Pyramids that halve two axes add a third.
    const auto slot_bytes = static_cast<std::uint64_t>(voxel_count(plan.shape.slot)) * size_of(format) +
                            sizeof(int) * plan.shape.block_words();

    const std::int64_t at_most = std::min(static_cast<std::int64_t>(bytes / slot_bytes), all);
    // Opening a brick makes up to 8 records, or 512 in a pyramid that leaves out levels.
    plan.most_records = std::min(std::max(8 * at_most, 16 * on_a_ray), 8 * all) + 512;
    plan.most_root_entries = std::clamp<std::int64_t>(16 * at_most, 64, 1 << 16);
    const std::uint64_t left = bytes - std::min<std::uint64_t>(bytes, sizeof(int) * plan.head_words());
    plan.slots =
        arrange(std::min(static_cast<std::int64_t>(left / slot_bytes), at_most), plan.shape.slot, largest_side);

    const std::int64_t capacity = voxel_count(plan.slots) - 1;  // One is the palette.
    if (capacity < 1) return {};
    // With room for only a few rays, a picture would be drawn in very many parts.
    const std::int64_t enough = std::min(finest, 4 * on_a_ray);
    return {plan, std::min(static_cast<double>(capacity) / static_cast<double>(enough), 1.0),
            capacity >= std::min(finest, on_a_ray)};
}

}  // namespace

BrickShape::BrickShape(const Extent& volume, int edge) : side(edge) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t inner = std::min<std::int64_t>(volume.at(axis), side);
        border.at(axis) = volume.at(axis) > side ? full_border : border_at_the_ends;
        slot.at(axis) = inner + 2 * border.at(axis);
        cells.at(axis) = parts_of(inner, CELL_VOXELS);
    }
    cells[0] = parts_of(cells[0], 4) * 4;
}

Extent PoolPlan::texture_size() const {
    return {slots[0] * shape.slot[0], slots[1] * shape.slot[1], slots[2] * shape.slot[2]};
}

std::int64_t PoolPlan::head_words() const {
    constexpr std::int64_t for_alignment = 16;
    return most_root_entries + most_records * (2 + 4 * PAGE_VECTORS) + for_alignment;
}

std::uint64_t PoolPlan::bytes() const {
    return static_cast<std::uint64_t>(voxel_count(texture_size())) * size_of(format) +
           sizeof(int) * (head_words() + block_words());
}

std::optional<PoolPlan> plan_pool(const Extent& volume, TexelFormat format, std::uint64_t bytes,
                                  std::int64_t largest_side) {
    Rated best;
    // Smaller bricks are mostly border, so they must gain much.
    for (int side = 64; side >= 8; side /= 2) {
        const Rated rated = plan_for_side(volume, format, bytes, largest_side, side);
        if (rated.share > (best.holds_any_ray ? 1.5 : 1) * best.share) best = rated;
    }
    return best.plan;
}

}  // namespace raylume::bricks
