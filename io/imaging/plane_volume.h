#pragma once
#include <array>
#include <atomic>
#include <mutex>

#include "io/bulk/chunk_cache.h"
#include "io/imaging/piece_spool.h"
#include "io/imaging/plane_decoder.h"

namespace raylume {

/// Pictures that stay in their files, which are open only while they are read. Raw ones are read straight to their
/// place. Others are decoded in pieces, each a few tiles or strips or a whole picture, which are cached.
///
/// A row of bricks needs pieces of some 74 slices at once. Where the host's budget cannot hold those, they are kept in
/// a scratch file instead, or each would be decoded again for every row.
class PlaneVolume final : public VoxelSource {
public:
    PlaneVolume(PlaneSet set, MakePlaneDecoder make_decoder);

    [[nodiscard]] const VolumeInfo& info() const override { return set_.info; }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override;

private:
    /// What a region and a piece have in common.
    struct Overlap {
        VoxelRegion in_piece;    ///< Its channel is the sample.
        std::int64_t in_region;  ///< The byte at which it starts.
    };

    [[nodiscard]] const Plane& plane_at(std::int64_t slice, const VoxelRegion& region) const;
    [[nodiscard]] const Plane& plane_of(std::int64_t key) const;
    [[nodiscard]] PlanePart part_of(std::int64_t key) const;
    [[nodiscard]] std::vector<std::int64_t> keys_in(const VoxelRegion& region) const;
    [[nodiscard]] Overlap overlap_of(std::int64_t key, const VoxelRegion& region) const;
    [[nodiscard]] bool outgrows_cache() const;
    [[nodiscard]] PieceSpool& spool() const;
    [[nodiscard]] ChunkCache::Chunk decode(std::int64_t key) const;
    [[nodiscard]] ChunkCache::Chunk decode_for_cache(std::int64_t key) const;
    void copy_rows(const std::byte* from, std::int64_t pitch, const Overlap& overlap, const VoxelRegion& region,
                   std::byte* out) const;
    void read_raw(const VoxelRegion& region, std::byte* out) const;
    void read_spooled(const VoxelRegion& region, std::byte* out) const;

    PlaneSet set_;  ///< Its planes are sorted by frame, slice and channel.
    MakePlaneDecoder make_decoder_;
    bool raw_;
    std::int64_t value_bytes_;
    VolumeInfo piece_;  ///< The size of every piece, with a channel for each sample.
    std::int64_t across_;
    std::int64_t down_;
    bool outgrows_cache_;
    mutable ChunkCache cache_;

    mutable std::mutex spool_mutex_;
    mutable std::unique_ptr<PieceSpool> spool_;
    mutable std::atomic<bool> spooling_ = false;
    mutable std::array<std::atomic<std::int64_t>, 1021> decoded_lately_{};  ///< Keys plus one.
};

}  // namespace raylume
