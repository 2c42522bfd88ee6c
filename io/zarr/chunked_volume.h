#pragma once
#include "io/bulk/chunk_cache.h"
#include "io/bulk/storage_order.h"
#include "io/zarr/chunk_store.h"

namespace raylume::zarr {

/// A Zarr array as a volume. Chunks are decoded when a read first needs them, and kept within the host's budget.
class ChunkedVolume final : public VoxelSource {
public:
    /// `roles` has one for each axis of the array. `kept_bytes` is a budget of its own.
    ChunkedVolume(VolumeInfo info, ArrayLayout layout, std::vector<AxisRole> roles,
                  std::optional<std::size_t> kept_bytes = std::nullopt);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override;
    [[nodiscard]] std::shared_ptr<const VoxelSource> coarser() const override { return coarser_; }

    /// For linking the levels before they are shared.
    void set_coarser(std::shared_ptr<const VoxelSource> level) { coarser_ = std::move(level); }

private:
    /// Where one channel of one frame is kept.
    struct Grid {
        std::int64_t first_key = 0;
        std::int64_t place = 0;  ///< Among those in the same decoded chunk.
    };

    [[nodiscard]] Grid grid_of(const VoxelRegion& region) const;
    [[nodiscard]] ChunkCache::Chunk decode(std::int64_t key) const;
    [[nodiscard]] Indices volume_strides(const Indices& size) const;

    VolumeInfo info_;
    ChunkStore store_;
    std::vector<AxisRole> roles_;
    Indices grid_strides_;  ///< Turn a chunk's place into its key.
    Extent chunk_size_{1, 1, 1};
    Extent key_strides_{};  ///< Along x, y and z.
    std::shared_ptr<const VoxelSource> coarser_;
    std::unique_ptr<ChunkCache> cache_;
};

}  // namespace raylume::zarr
