#include "io/zarr/chunk_store.h"

#include <blosc.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/decompress.h"
#include "io/imaging/blame_file.h"
#include "scene/stored_bounds.h"

namespace raylume::zarr {
namespace {

constexpr std::size_t checksum_bytes = 4;

/// Of a box that holds more files than these, nothing is known at once.
constexpr std::size_t most_records_at_once = 216;
constexpr std::size_t most_shards_at_once = 27;

std::uint32_t crc32c(std::span<std::byte> bytes) {
    std::uint32_t sum = ~0U;
    while (!bytes.empty()) {
        const std::size_t count = std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max());
        sum = crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count), sum);
        bytes = bytes.subspan(count);
    }
    return ~sum;
}

/// Returns what the checksums at the end vouch for.
std::span<std::byte> verify(std::span<std::byte> bytes, std::size_t checksums) {
    if (bytes.size() < checksums * checksum_bytes) throw Error("the chunk is truncated");
    for (; checksums > 0; --checksums) {
        std::uint32_t stated = 0;
        std::memcpy(&stated, bytes.last(checksum_bytes).data(), checksum_bytes);
        bytes = bytes.first(bytes.size() - checksum_bytes);
        if (crc32c(bytes) != to_native(stated, std::endian::little)) {
            throw Error("the data is truncated or damaged: its checksum is wrong");
        }
    }
    return bytes;
}

void decompress(Compressor compressor, std::span<const std::byte> stored, std::span<std::byte> out) {
    std::size_t size = 0;
    if (compressor == Compressor::deflate) {
        inflate_buffer(stored, out);
        return;
    }
    if (compressor == Compressor::zstd) {
        size = ZSTD_decompress(out.data(), out.size(), stored.data(), stored.size());
    } else if (blosc_cbuffer_validate(stored.data(), stored.size(), &size) != 0 || size != out.size() ||
               blosc_decompress_ctx(stored.data(), out.data(), out.size(), 1) <= 0) {
        size = 0;
    }
    if (size != out.size()) throw Error("the compressed chunk is truncated or damaged, or not of the stated size");
}

}  // namespace

bool advance(Indices& index, const Indices& size) {
    for (std::size_t axis = index.size(); axis-- > 0;) {
        if (++index[axis] < size[axis]) return true;
        index[axis] = 0;
    }
    return false;
}

ChunkStore::ChunkStore(ArrayLayout layout)
    : layout_(std::move(layout)),
      chunk_bytes_(static_cast<std::size_t>(checked_product(
          std::array{checked_product(layout_.chunk_shape), static_cast<std::int64_t>(size_of(layout_.type))}))),
      files_(layout_),
      bounds_(layout_, files_),
      shard_indices_([this](std::int64_t shard) { return read_index(shard); }) {
    if (!fits_in_memory(chunk_bytes_)) {
        throw Error(
            fmt::format("a chunk of {} is larger than this computer's memory", fmt::join(layout_.chunk_shape, "x")));
    }
}

/// A link that leads nowhere is not missing, but unreadable.
bool ChunkStore::is_missing(const std::filesystem::path& file) const {
    std::error_code failure;
    if (std::filesystem::symlink_status(file, failure).type() != std::filesystem::file_type::not_found) return false;
    // Otherwise a store that was moved away, or a disk that was unplugged, would read as blank.
    if (!std::filesystem::exists(layout_.folder, failure))
        throw FileError(layout_.folder, "the array is no longer there");
    return true;
}

ChunkCache::Chunk ChunkStore::read_index(std::int64_t shard) const {
    const std::filesystem::path path = files_.path_of(shard);
    if (is_missing(path)) return {};
    return blame_file(path, [&] {
        const InputFile file(path);
        const Sharding& sharding = *layout_.sharding;
        const Coding& coding = sharding.index_coding;
        const auto entries = static_cast<std::uint64_t>(checked_product(sharding.chunks_per_shard));
        const std::uint64_t bytes = entries * sizeof(Range) + coding.inner_checksums * checksum_bytes;
        if (entries > file.size() || bytes > file.size()) throw Error("the shard is truncated");
        ChunkCache::Chunk index{std::make_unique_for_overwrite<std::byte[]>(bytes), bytes};
        file.read(sharding.index_at_start ? 0 : file.size() - bytes, {index.values.get(), bytes});
        make_native(verify({index.values.get(), bytes}, coding.inner_checksums), sizeof(Range::offset),
                    coding.byte_order);
        return index;
    });
}

std::optional<ChunkStore::Range> ChunkStore::range_in(const ChunkCache::Chunk& index, std::int64_t entry) {
    if (!index.values) return std::nullopt;
    std::array<std::uint64_t, 2> range{};
    std::memcpy(range.data(), index.values.get() + static_cast<std::size_t>(entry) * sizeof range, sizeof range);
    constexpr std::uint64_t absent = std::numeric_limits<std::uint64_t>::max();
    if (range[0] == absent && range[1] == absent) return std::nullopt;
    return Range{range[0], range[1]};
}

ChunkBytes ChunkStore::decode(const InputFile& file, Range range, const ChunkCache& memory) const {
    if (range.offset > file.size() || range.size > file.size() - range.offset)
        throw Error("the shard is truncated or damaged");
    const Coding& coding = layout_.coding;
    const std::size_t plain_bytes = chunk_bytes_ + coding.inner_checksums * checksum_bytes;
    if (coding.compressor == Compressor::none && range.size != plain_bytes) {
        throw Error(fmt::format("the chunk is truncated or damaged: it has {} bytes, not {}", range.size, plain_bytes));
    }
    ChunkBytes values = memory.allocate(plain_bytes);
    const std::span<std::byte> plain(values.get(), plain_bytes);
    if (coding.compressor == Compressor::none) {
        file.read(range.offset, plain);
    } else {
        const auto stored = std::make_unique_for_overwrite<std::byte[]>(range.size);
        file.read(range.offset, {stored.get(), range.size});
        decompress(coding.compressor, verify({stored.get(), range.size}, coding.outer_checksums), plain);
    }
    make_native(verify(plain, coding.inner_checksums), size_of(layout_.type), coding.byte_order);
    return values;
}

ChunkBytes ChunkStore::read(const Indices& chunk, const ChunkCache& memory) const {
    Indices place = chunk;
    std::int64_t entry = 0;
    for (std::size_t axis = 0; layout_.sharding && axis < place.size(); ++axis) {
        const std::int64_t per_shard = layout_.sharding->chunks_per_shard[axis];
        entry += place[axis] % per_shard * layout_.sharding->index_strides[axis];
        place[axis] /= per_shard;
    }
    const std::int64_t number = files_.number_at(place);
    std::optional<Range> range;
    if (layout_.sharding) {
        shard_indices_.visit({&number, 1},
                             [&](std::int64_t, const ChunkCache::Chunk& index) { range = range_in(index, entry); });
        if (!range) return nullptr;
    }
    const std::filesystem::path path = files_.path_of(number);
    if (!range && is_missing(path)) return nullptr;
    return blame_file(path, [&] {
        const InputFile file(path);
        return decode(file, range.value_or(Range{0, file.size()}), memory);
    });
}

bool ChunkStore::shards_hold_none(const Block& chunks) const {
    const Sharding& sharding = *layout_.sharding;
    const std::size_t axes = chunks.first.size();
    Block shards = chunks;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const std::int64_t last = (chunks.first[axis] + chunks.size[axis] - 1) / sharding.chunks_per_shard[axis];
        shards.first[axis] /= sharding.chunks_per_shard[axis];
        shards.size[axis] = last - shards.first[axis] + 1;
    }
    const auto holds_none = [&](std::int64_t shard) {
        Block inside{files_.place_of(shard), Indices(axes)};
        for (std::size_t axis = 0; axis < axes; ++axis) {
            const std::int64_t count = sharding.chunks_per_shard[axis];
            const std::int64_t first = chunks.first[axis] - inside.first[axis] * count;
            inside.first[axis] = std::max<std::int64_t>(first, 0);
            inside.size[axis] = std::min(first + chunks.size[axis], count) - inside.first[axis];
        }
        bool none = true;
        shard_indices_.visit({&shard, 1}, [&](std::int64_t, const ChunkCache::Chunk& index) {
            Indices step(axes);
            do {
                std::int64_t entry = 0;
                for (std::size_t axis = 0; axis < axes; ++axis)
                    entry += (inside.first[axis] + step[axis]) * sharding.index_strides[axis];
                none = !range_in(index, entry);
            } while (none && index.values && advance(step, inside.size));
        });
        return none;
    };
    try {
        const auto existing = files_.existing_in(shards, most_shards_at_once);
        return existing && std::ranges::all_of(*existing, holds_none);
    } catch (const FileError&) {
        return false;  // Reading it will tell.
    }
}

std::optional<StoredBounds> ChunkStore::known_bounds(const Block& chunks) const {
    const StoredBounds fill = bounds_of_voxel(layout_.fill.data(), layout_.type);
    if (layout_.sharding) return shards_hold_none(chunks) ? std::optional(fill) : std::nullopt;
    const auto existing = files_.existing_in(chunks, bounds_.any() ? most_records_at_once : 0);
    const std::optional<StoredBounds> recorded = existing ? bounds_.of(*existing) : std::nullopt;
    if (!recorded || std::ssize(*existing) == checked_product(chunks.size)) return recorded;
    return merged(*recorded, fill);
}

}  // namespace raylume::zarr
