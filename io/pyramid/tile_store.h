#pragma once
#include <atomic>
#include <filesystem>
#include <mutex>
#include <string>

#include "io/bulk/chunk_cache.h"
#include "io/bulk/input_file.h"
#include "io/draft.h"
#include "io/pyramid/cell_bounds.h"
#include "scene/error.h"
#include "scene/region_buffer.h"

namespace raylume {

/// The cache's own file has failed, and not the volume.
class TileFailure : public Error {
public:
    using Error::Error;
};

/// The sizes of the levels of one channel of one frame. Level 0 is the source, which is never kept.
struct PyramidShape {
    VoxelType type = VoxelType::uint8;
    std::vector<Extent> sizes;

    /// Thin in z, so that few of the source's slices are needed at a time.
    [[nodiscard]] Extent tile_size(std::size_t level) const;
    [[nodiscard]] Extent tile_counts(std::size_t level) const;

    /// Of the voxels of a level and all coarser ones.
    [[nodiscard]] std::uint64_t bytes_from(std::size_t level) const;
};

/// The levels of a pyramid from `first_level` on, in tiles, in a file or in memory. Many threads may add tiles and read
/// those that are there. Failures are TileFailures.
///
/// The file has the tiles in any order, then their index, the bounds of level 0, the identity and a footer.
class TileStore {
public:
    /// A new one, in a draft beside `entry`, or in memory if that is empty.
    TileStore(PyramidShape shape, std::size_t first_level, const std::filesystem::path& entry);
    /// A complete one.
    TileStore(PyramidShape shape, const std::filesystem::path& entry, const std::string& identity);

    [[nodiscard]] const PyramidShape& shape() const { return shape_; }
    [[nodiscard]] std::size_t first_level() const { return first_level_; }
    [[nodiscard]] CellBounds& source_bounds() { return source_bounds_; }

    void add(std::size_t level, const Extent& place, std::span<const std::byte> voxels);
    /// A tile of one value takes no room.
    void add_constant(std::size_t level, const Extent& place, const std::byte* voxel);

    /// Returns the parts of the region whose tiles are still to come.
    std::vector<VoxelRegion> read(std::size_t level, const RegionBuffer& out);

    /// Nothing unless the region's tiles are all constant.
    [[nodiscard]] std::optional<StoredBounds> known_bounds(std::size_t level, const VoxelRegion& region) const;

    /// Gives a complete draft its name.
    void publish(const std::string& identity);

private:
    struct Tile {
        enum class State : std::uint32_t { to_come, constant, stored };  // NOLINT(performance-enum-size): no padding.
        std::uint64_t offset_or_voxel = 0;
        std::uint32_t checksum = 0;
        State state = State::to_come;
    };
    struct Footer {
        std::uint64_t tile_bytes = 0;
        std::uint32_t first_level = 0;
        std::uint32_t checksum = 0;  ///< Of all after the tiles.
    };

    void make_index();
    [[nodiscard]] std::int64_t key_of(std::size_t level, const Extent& place) const;
    [[nodiscard]] VoxelRegion region_of(std::int64_t key) const;
    [[nodiscard]] ChunkCache::Chunk load(std::int64_t key) const;
    void put(std::int64_t key, const Tile& tile);
    void read_bytes(std::uint64_t offset, std::span<std::byte> out) const;
    void write_bytes(std::uint64_t offset, std::span<const std::byte> bytes);
    [[nodiscard]] std::array<std::span<std::byte>, 3> tail(std::string& identity);

    PyramidShape shape_;
    std::size_t first_level_ = 1;
    std::filesystem::path entry_;
    CellBounds source_bounds_;

    std::optional<Draft> draft_;
    std::optional<InputFile> file_;
    std::unique_ptr<std::byte[]> memory_;
    std::shared_ptr<const void> memory_count_;
    std::atomic<std::uint64_t> tile_bytes_ = 0;

    std::vector<std::int64_t> first_keys_;  ///< Of each level.
    mutable std::mutex mutex_;
    std::vector<Tile> index_;
    ChunkCache cache_{[this](std::int64_t key) { return load(key); }};
};

}  // namespace raylume
