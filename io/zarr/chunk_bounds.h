#pragma once
#include <chrono>
#include <mutex>
#include <span>

#include "io/bulk/input_file.h"
#include "io/zarr/chunk_files.h"
#include "scene/volume.h"

// The least and greatest value of each chunk, in a file of our own among an array's chunks. A record counts only while
// its chunk has the size and the time that it had when it was written, and the array the same metadata.
namespace raylume::zarr {

inline constexpr const char* chunk_bounds_name = ".raylume-bounds";

/// The file is a run of these, sorted by chunk, in the writer's byte order.
struct BoundsRecord {
    std::int64_t chunk = 0;  ///< As ChunkFiles numbers it.
    std::uint64_t file_bytes = 0;
    std::int64_t file_time = 0;  ///< Nanoseconds since 1970.
    std::uint64_t least = 0;     ///< The bits of a 64-bit number of the voxels' sort.
    std::uint64_t greatest = 0;
    std::uint32_t has_gaps = 0;
    std::uint32_t checksum = 0;  ///< Of the array's layout and all that comes before in the record.
};

/// For a chunk that has just been written. Nothing if its file cannot be seen.
std::optional<BoundsRecord> bounds_record(const ArrayLayout& layout, const ChunkFiles& files, std::int64_t chunk,
                                          const StoredBounds& bounds);

/// Reads the records as they are needed, on any number of threads.
class ChunkBounds {
public:
    /// Both must outlive it.
    ChunkBounds(const ArrayLayout& layout, const ChunkFiles& files);

    [[nodiscard]] bool any() const { return !pages_.empty(); }

    /// Nothing unless each of the chunks has a record that counts.
    [[nodiscard]] std::optional<StoredBounds> of(std::span<const std::int64_t> chunks) const;

private:
    enum class Trust : std::uint8_t { unchecked, fresh, stale };
    struct Entry {
        BoundsRecord record;
        Trust trust = Trust::unchecked;
    };

    Entry& entry_at(std::size_t place) const;
    Entry* find(std::int64_t chunk) const;
    bool is_fresh(Entry& entry) const;

    const ArrayLayout& layout_;
    const ChunkFiles& files_;
    std::optional<InputFile> file_;
    std::size_t count_ = 0;
    std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();

    mutable std::mutex mutex_;
    mutable std::vector<std::vector<Entry>> pages_;
    mutable std::chrono::steady_clock::duration spent_checking_{};
};

}  // namespace raylume::zarr
