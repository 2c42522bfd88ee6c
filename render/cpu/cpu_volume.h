#pragma once
#include <tbb/task_arena.h>

#include "render/cpu/cell_ranges.h"
#include "render/device.h"

namespace raylume::cpu {

/// A layer in host memory, which the prelude reads as a GPU reads its textures.
struct CpuVolume final : DeviceVolume {
    /// Packets read the nearest of this many colours for each entry of the transfer texture, in place of filtering.
    static constexpr int colours_per_entry = 8;

    /// Edits run on the threads of `arena`, which must outlive it.
    CpuVolume(Texels& source, const rays::Frame& frame, tbb::task_arena& arena);

    /// The texture of a pool. It has no cells.
    CpuVolume(TexelFormat format, const Extent& size, tbb::task_arena& arena);

    void take_tables(const rays::Frame& frame, const TransferTables& new_tables);
    void classify(const rays::Frame& frame, const TransferTables& new_tables) override;
    bool cache_gradients(const rays::Frame& /*frame*/) override { return false; }
    void drop_gradients() override {}
    [[nodiscard]] std::uint64_t bytes() const override;

    tbb::task_arena& threads;
    VoxelGrid voxels;
    Extent cells{};
    CellRanges ranges;
    std::vector<std::uint8_t> guide;  ///< With room to read four bytes at the last cell.
    TransferTables tables;

    // The transfer texture in the form that takes the fewest gathers.
    std::vector<Half> extinctions;      ///< With the last one twice.
    std::vector<std::int32_t> colours;  ///< Ten bits each, red lowest.
};

struct CpuPool final : DevicePool {
    CpuPool(TexelFormat format, const Extent& size, tbb::task_arena& arena) : texture(format, size, arena) {}

    void write(std::span<const PoolWrite> boxes) override;
    void classify(const rays::Frame& frame, const TransferTables& tables) override {
        texture.take_tables(frame, tables);
    }
    [[nodiscard]] std::uint64_t bytes() const override { return texture.bytes(); }

    CpuVolume texture;
};

/// What the ray code reads of a volume or a pool.
const CpuVolume& texture_of(const DeviceVolume& volume);

}  // namespace raylume::cpu
