#pragma once
#include <memory>

#include "io/bulk/chunk_cache.h"
#include "io/bulk/input_file.h"
#include "io/zarr/chunk_bounds.h"
#include "io/zarr/chunk_files.h"

namespace raylume::zarr {

using ChunkBytes = std::unique_ptr<std::byte[]>;

/// Reads and decodes the chunks of one array, on any number of threads.
class ChunkStore {
public:
    /// Throws Error if a chunk would not fit in memory.
    explicit ChunkStore(ArrayLayout layout);

    [[nodiscard]] const ArrayLayout& layout() const { return layout_; }
    [[nodiscard]] std::size_t chunk_bytes() const { return chunk_bytes_; }

    /// All values of the chunk at that place in the grid, in native byte order; null if it was never written.
    /// Throws FileError.
    [[nodiscard]] ChunkBytes read(const Indices& chunk, const ChunkCache& memory) const;

    /// Of a box of chunks, from which of them exist and from what is recorded of those.
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const Block& chunks) const;

private:
    struct Range {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] bool is_missing(const std::filesystem::path& file) const;
    [[nodiscard]] ChunkCache::Chunk read_index(std::int64_t shard) const;
    [[nodiscard]] static std::optional<Range> range_in(const ChunkCache::Chunk& index, std::int64_t entry);
    [[nodiscard]] bool shards_hold_none(const Block& chunks) const;
    [[nodiscard]] ChunkBytes decode(const InputFile& file, Range range, const ChunkCache& memory) const;

    ArrayLayout layout_;
    std::size_t chunk_bytes_;
    ChunkFiles files_;
    ChunkBounds bounds_;
    mutable ChunkCache shard_indices_;
};

/// Steps `index` through a box of `size`, last axis fastest. Returns false after the last.
bool advance(Indices& index, const Indices& size);

}  // namespace raylume::zarr
