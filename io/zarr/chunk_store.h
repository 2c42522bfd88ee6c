#pragma once
#include <memory>
#include <mutex>
#include <set>

#include "io/bulk/input_file.h"
#include "io/zarr/array_layout.h"

namespace raylume::zarr {

using ChunkBytes = std::unique_ptr<std::byte[]>;

/// Reads and decodes the chunks of one array, on any number of threads.
class ChunkStore {
public:
    /// Throws Error if a chunk would not fit in memory.
    explicit ChunkStore(ArrayLayout layout);

    [[nodiscard]] const ArrayLayout& layout() const { return layout_; }

    /// All values of the chunk at that place in the grid, in native byte order; null if it was never written.
    /// Throws FileError.
    [[nodiscard]] ChunkBytes read(const Indices& chunk) const;

private:
    struct Range {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] std::optional<Range> find_in_shard(const InputFile& shard, std::int64_t entry) const;
    [[nodiscard]] ChunkBytes decode(const InputFile& file, Range range) const;

    ArrayLayout layout_;
    std::size_t chunk_bytes_;
    mutable std::mutex mutex_;
    mutable std::set<std::string> checked_shards_;
};

}  // namespace raylume::zarr
