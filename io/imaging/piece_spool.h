#pragma once
#include <array>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <vector>

#include "io/bulk/chunk_cache.h"
#include "io/bulk/file_volume.h"
#include "io/bulk/scratch_file.h"

namespace raylume {

/// Keeps decoded pieces of pictures in a scratch file. A piece goes into the slot that its key gives modulo their
/// number, so a run of keys, such as those of neighbouring slices, is all kept.
class PieceSpool {
public:
    /// `slots` has the width and height of a piece, a channel for each sample, and a slice for each slot.
    PieceSpool(const VolumeInfo& slots, ChunkCache::Decode decode);

    /// Reads a rectangle of one sample. Without `wait`, returns false if another thread is filling its slot.
    bool read(std::int64_t key, VoxelRegion rectangle, std::span<std::byte> out, bool wait);

private:
    void fill(std::size_t slot, std::int64_t key);

    ChunkCache::Decode decode_;
    ScratchFile file_;
    FileVolume slots_;
    std::uint64_t slot_bytes_;
    std::vector<std::int64_t> keys_;  ///< Of each slot, or -1.
    std::array<std::shared_mutex, 509> locks_;

    std::mutex turns_mutex_;
    std::condition_variable turn_ended_;
    std::uint64_t free_turns_;  ///< How many more pieces the budget allows to be decoded now.
};

}  // namespace raylume
