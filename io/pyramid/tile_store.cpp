#include "io/pyramid/tile_store.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "scene/stored_bounds.h"

namespace raylume {
namespace {

std::uint32_t checksum_of(std::span<const std::byte> bytes, std::uint32_t so_far = 0) {
    return libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

/// Tells the cache's files from the volume's.
template <typename Work>
void on_own_file(Work work) {
    try {
        work();
    } catch (const FileError& error) {
        throw TileFailure(error.what());
    }
}

}  // namespace

Extent PyramidShape::tile_size(std::size_t level) const {
    constexpr Extent usual{64, 64, 16};
    const Extent& size = sizes[level];
    Extent tile{std::min(usual[0], size[0]), std::min(usual[1], size[1]), std::min(usual[2], size[2])};
    for (std::size_t axis = 0; tile != size && 2 * voxel_count(tile) <= voxel_count(usual); axis = (axis + 1) % 3) {
        tile[axis] = std::min(2 * tile[axis], size[axis]);
    }
    return tile;
}

Extent PyramidShape::tile_counts(std::size_t level) const {
    return cells_around({.size = sizes[level]}, tile_size(level)).size;
}

std::uint64_t PyramidShape::bytes_from(std::size_t level) const {
    std::uint64_t voxels = 0;
    for (; level < sizes.size(); ++level) voxels += static_cast<std::uint64_t>(voxel_count(sizes[level]));
    return voxels * size_of(type);
}

TileStore::TileStore(PyramidShape shape, std::size_t first_level, const std::filesystem::path& entry)
    : shape_(std::move(shape)), first_level_(first_level), entry_(entry), source_bounds_(shape_.sizes[0]) {
    make_index();
    const std::uint64_t bytes = shape_.bytes_from(first_level);
    if (entry.empty()) {
        memory_count_ = ChunkCache::count_as_kept(bytes);
        memory_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
        return;
    }
    on_own_file([&] { draft_.emplace(entry, Draft::Kind::file, entry); });
    const int descriptor = ::open(draft_->path().c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw TileFailure("the draft cannot be read");
    file_.emplace(entry, descriptor, bytes);
}

TileStore::TileStore(PyramidShape shape, const std::filesystem::path& entry, const std::string& identity)
    : shape_(std::move(shape)), entry_(entry), source_bounds_(shape_.sizes[0]) {
    on_own_file([&] { file_.emplace(entry); });
    Footer footer;
    read_bytes(file_->size() - sizeof footer, std::as_writable_bytes(std::span(&footer, 1)));
    first_level_ = footer.first_level;
    // The index is as long as the level says, so that is checked against the file before it is allocated.
    if (first_level_ < 1 || first_level_ >= shape_.sizes.size() ||
        static_cast<std::uint64_t>(voxel_count(shape_.tile_counts(first_level_))) > file_->size() / sizeof(Tile)) {
        throw TileFailure("the footer is damaged");
    }
    make_index();

    std::string stated(identity.size(), '\0');
    std::uint64_t offset = footer.tile_bytes;
    std::uint32_t checksum = 0;
    for (const std::span<std::byte> part : tail(stated)) {
        read_bytes(offset, part);
        offset += part.size();
        checksum = checksum_of(part, checksum);
    }
    if (checksum != footer.checksum || stated != identity || offset + sizeof footer != file_->size()) {
        throw TileFailure("the index is damaged");
    }
}

void TileStore::make_index() {
    std::int64_t count = 0;
    for (std::size_t level = 0; level < shape_.sizes.size(); ++level) {
        first_keys_.push_back(count);
        if (level >= first_level_) count += voxel_count(shape_.tile_counts(level));
    }
    index_.resize(static_cast<std::size_t>(count));
}

std::array<std::span<std::byte>, 3> TileStore::tail(std::string& identity) {
    return {std::as_writable_bytes(std::span(index_)), source_bounds_.bytes(),
            std::as_writable_bytes(std::span(identity))};
}

void TileStore::publish(const std::string& identity) {
    std::string stated = identity;
    Footer footer{tile_bytes_, static_cast<std::uint32_t>(first_level_)};
    std::uint64_t offset = footer.tile_bytes;
    for (const std::span<std::byte> part : tail(stated)) {
        write_bytes(offset, part);
        offset += part.size();
        footer.checksum = checksum_of(part, footer.checksum);
    }
    write_bytes(offset, std::as_bytes(std::span(&footer, 1)));
    // What a power cut loses, the checksums find.
    std::error_code failure;
    std::filesystem::rename(draft_->path(), entry_, failure);
    if (failure) throw TileFailure(failure.message());
    draft_.reset();
}

void TileStore::read_bytes(std::uint64_t offset, std::span<std::byte> out) const {
    if (memory_) {
        std::memcpy(out.data(), memory_.get() + offset, out.size());
    } else {
        on_own_file([&] { file_->read(offset, out); });
    }
}

void TileStore::write_bytes(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (memory_) {
        std::memcpy(memory_.get() + offset, bytes.data(), bytes.size());
        return;
    }
    while (!bytes.empty()) {
        const ssize_t count = ::pwrite(draft_->descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) throw TileFailure(std::generic_category().message(errno));
        offset += static_cast<std::uint64_t>(count);
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

std::int64_t TileStore::key_of(std::size_t level, const Extent& place) const {
    const Extent counts = shape_.tile_counts(level);
    return first_keys_[level] + (place[2] * counts[1] + place[1]) * counts[0] + place[0];
}

VoxelRegion TileStore::region_of(std::int64_t key) const {
    const auto level = static_cast<std::size_t>(std::ranges::upper_bound(first_keys_, key) - first_keys_.begin() - 1);
    const Extent counts = shape_.tile_counts(level);
    key -= first_keys_[level];
    return cell_at({key % counts[0], key / counts[0] % counts[1], key / counts[0] / counts[1]}, shape_.tile_size(level),
                   shape_.sizes[level]);
}

void TileStore::put(std::int64_t key, const Tile& tile) {
    const std::scoped_lock lock(mutex_);
    index_[static_cast<std::size_t>(key)] = tile;
}

void TileStore::add(std::size_t level, const Extent& place, std::span<const std::byte> voxels) {
    const std::size_t width = size_of(shape_.type);
    if (std::memcmp(voxels.data(), voxels.data() + width, voxels.size() - width) == 0) {
        return add_constant(level, place, voxels.data());
    }
    const std::uint64_t offset = tile_bytes_.fetch_add(voxels.size());
    write_bytes(offset, voxels);
    put(key_of(level, place), {offset, checksum_of(voxels), Tile::State::stored});
}

void TileStore::add_constant(std::size_t level, const Extent& place, const std::byte* voxel) {
    Tile tile{.state = Tile::State::constant};
    std::memcpy(&tile.offset_or_voxel, voxel, size_of(shape_.type));
    put(key_of(level, place), tile);
}

ChunkCache::Chunk TileStore::load(std::int64_t key) const {
    const Tile tile = [&] {
        const std::scoped_lock lock(mutex_);
        return index_[static_cast<std::size_t>(key)];
    }();
    const std::size_t bytes = static_cast<std::size_t>(voxel_count(region_of(key).size)) * size_of(shape_.type);
    ChunkCache::Chunk chunk{cache_.allocate(bytes), bytes};
    read_bytes(tile.offset_or_voxel, {chunk.values.get(), bytes});
    if (checksum_of({chunk.values.get(), bytes}) != tile.checksum) throw TileFailure("a tile is damaged");
    return chunk;
}

std::vector<VoxelRegion> TileStore::read(std::size_t level, const RegionBuffer& out) {
    std::vector<std::pair<std::int64_t, Tile>> tiles;
    {
        const std::scoped_lock lock(mutex_);
        for_each_place(cells_around(out.region, shape_.tile_size(level)), [&](const Extent& place) {
            const std::int64_t key = key_of(level, place);
            tiles.emplace_back(key, index_[static_cast<std::size_t>(key)]);
        });
    }
    std::vector<std::int64_t> stored;
    std::vector<VoxelRegion> to_come;
    for (const auto& [key, tile] : tiles) {
        if (tile.state == Tile::State::stored) {
            stored.push_back(key);
        } else if (tile.state == Tile::State::constant) {
            out.fill(overlap_of(out.region, region_of(key)), reinterpret_cast<const std::byte*>(&tile.offset_or_voxel));
        } else {
            to_come.push_back(overlap_of(out.region, region_of(key)));
        }
    }
    cache_.visit(stored, [&](std::int64_t key, const ChunkCache::Chunk& chunk) {
        out.copy_from(region_of(key), chunk.values.get());
    });
    return to_come;
}

std::optional<StoredBounds> TileStore::known_bounds(std::size_t level, const VoxelRegion& region) const {
    std::optional<StoredBounds> bounds = no_bounds;
    const std::scoped_lock lock(mutex_);
    for_each_place(cells_around(region, shape_.tile_size(level)), [&](const Extent& place) {
        if (!bounds) return;
        const Tile& tile = index_[static_cast<std::size_t>(key_of(level, place))];
        if (tile.state != Tile::State::constant) return bounds.reset();
        bounds =
            merged(*bounds, bounds_of_voxel(reinterpret_cast<const std::byte*>(&tile.offset_or_voxel), shape_.type));
    });
    return bounds;
}

}  // namespace raylume
