#pragma once
#include <optional>

#include "render/texel_code.h"

namespace raylume::bricks {

/// All of a layer's bricks, on every level.
struct BrickShape {
    /// For a volume of this size. `edge` is a power of two.
    BrickShape(const Extent& volume, int edge);

    int side;
    Extent border{};  ///< Narrower along an axis that has only one brick, since no ray goes past it.
    Extent slot{};    ///< With both borders.
    Extent cells{};   ///< Of the guide. A row is whole words.

    /// In words of STORE_PAGES: see render/rays/brick_guide.h.
    [[nodiscard]] std::int64_t block_words() const { return voxel_count(cells) * 5 / 2; }
    [[nodiscard]] std::int64_t guide_word() const { return voxel_count(cells) * 2; }
};

/// How one layer spends its share of the device's memory.
struct PoolPlan {
    BrickShape shape;
    TexelFormat format;
    Extent slots{};
    std::int64_t most_records = 0;
    std::int64_t most_root_entries = 0;

    [[nodiscard]] Extent texture_size() const;
    /// Its part of the page tables, marks and records, at most.
    [[nodiscard]] std::int64_t head_words() const;
    [[nodiscard]] std::int64_t block_words() const { return voxel_count(slots) * shape.block_words(); }
    [[nodiscard]] std::uint64_t bytes() const;
};

/// The largest bricks of which `bytes` hold enough, and no more slots than the volume can use. Unset if there is no
/// room for even one of the smallest.
std::optional<PoolPlan> plan_pool(const Extent& volume, TexelFormat format, std::uint64_t bytes,
                                  std::int64_t largest_side);

}  // namespace raylume::bricks
