#pragma once
#include "io/bulk/storage_order.h"
#include "io/zarr/chunk_cache.h"
#include "io/zarr/chunk_store.h"

namespace raylume::zarr {

/// A Zarr array as a volume. Chunks are decoded when a read first needs them, and about a frame's worth are kept.
class ChunkedVolume final : public VoxelSource {
public:
    /// `roles` has one for each axis of the array. `kept_bytes` replaces the frame's worth.
    ChunkedVolume(VolumeInfo info, ArrayLayout layout, std::vector<AxisRole> roles,
                  std::optional<std::size_t> kept_bytes = std::nullopt);

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

private:
    /// A box in the array's own axes.
    struct Block {
        Indices first;
        Indices size;
    };

    [[nodiscard]] Block block_of_region(const VoxelRegion& region) const;
    [[nodiscard]] Block block_of_chunk(std::int64_t key) const;
    [[nodiscard]] std::vector<std::int64_t> keys_in(const Block& block) const;
    [[nodiscard]] ChunkCache::Chunk decode(std::int64_t key) const;
    [[nodiscard]] Indices volume_strides(const Indices& size) const;
    [[nodiscard]] std::size_t cache_budget() const;

    VolumeInfo info_;
    ChunkStore store_;
    std::vector<AxisRole> roles_;
    Indices grid_strides_;  ///< Turn a chunk's place into its key.
    mutable ChunkCache cache_;
};

}  // namespace raylume::zarr
