#include "io/zarr/chunk_store.h"

#include <blosc.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <zstd.h>

#include <cstring>
#include <limits>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/decompress.h"
#include "io/imaging/blame_file.h"

namespace raylume::zarr {
namespace {

constexpr std::size_t checksum_bytes = 4;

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

ChunkStore::ChunkStore(ArrayLayout layout)
    : layout_(std::move(layout)),
      chunk_bytes_(static_cast<std::size_t>(checked_product(
          std::array{checked_product(layout_.chunk_shape), static_cast<std::int64_t>(size_of(layout_.type))}))) {
    if (!fits_in_memory(chunk_bytes_)) {
        throw Error(
            fmt::format("a chunk of {} is larger than this computer's memory", fmt::join(layout_.chunk_shape, "x")));
    }
}

std::optional<ChunkStore::Range> ChunkStore::find_in_shard(const InputFile& shard, std::int64_t entry) const {
    const Sharding& sharding = *layout_.sharding;
    const Coding& coding = sharding.index_coding;
    const auto entries = static_cast<std::uint64_t>(checked_product(sharding.chunks_per_shard));
    const std::uint64_t index_bytes = entries * sizeof(Range) + coding.inner_checksums * checksum_bytes;
    if (entries > shard.size() || index_bytes > shard.size()) throw Error("the shard is truncated");
    const std::uint64_t index_start = sharding.index_at_start ? 0 : shard.size() - index_bytes;
    {
        const std::scoped_lock lock(mutex_);
        if (!checked_shards_.contains(shard.path().string())) {
            std::vector<std::byte> index(index_bytes);
            shard.read(index_start, index);
            verify(index, coding.inner_checksums);
            checked_shards_.insert(shard.path().string());
        }
    }
    Range range;
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(&range, 1));
    shard.read(index_start + static_cast<std::uint64_t>(entry) * sizeof(Range), bytes);
    make_native(bytes, sizeof range.offset, coding.byte_order);
    constexpr std::uint64_t absent = std::numeric_limits<std::uint64_t>::max();
    if (range.offset == absent && range.size == absent) return std::nullopt;
    if (range.offset > shard.size() || range.size > shard.size() - range.offset)
        throw Error("the shard is truncated or damaged");
    return range;
}

ChunkBytes ChunkStore::decode(const InputFile& file, Range range) const {
    const Coding& coding = layout_.coding;
    const std::size_t plain_bytes = chunk_bytes_ + coding.inner_checksums * checksum_bytes;
    if (coding.compressor == Compressor::none && range.size != plain_bytes) {
        throw Error(fmt::format("the chunk is truncated or damaged: it has {} bytes, not {}", range.size, plain_bytes));
    }
    auto values = std::make_unique_for_overwrite<std::byte[]>(plain_bytes);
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

ChunkBytes ChunkStore::read(const Indices& chunk) const {
    Indices key = chunk;
    std::int64_t entry = 0;
    for (std::size_t axis = 0; layout_.sharding && axis < key.size(); ++axis) {
        const std::int64_t per_shard = layout_.sharding->chunks_per_shard[axis];
        entry += key[axis] % per_shard * layout_.sharding->index_strides[axis];
        key[axis] /= per_shard;
    }
    const std::filesystem::path path =
        layout_.folder / fmt::format("{}{}", layout_.key_prefix, fmt::join(key, layout_.separator));
    std::error_code failure;
    if (!std::filesystem::exists(path, failure) && !failure) {
        // Otherwise a store that was moved away, or a disk that was unplugged, would read as blank.
        if (!std::filesystem::exists(layout_.folder, failure))
            throw FileError(layout_.folder, "the array is no longer there");
        return nullptr;
    }
    return blame_file(path, [&] {
        const InputFile file(path);
        const std::optional<Range> range = layout_.sharding ? find_in_shard(file, entry) : Range{0, file.size()};
        return range ? decode(file, *range) : nullptr;
    });
}

}  // namespace raylume::zarr
