#include "io/zarr/chunk_bounds.h"

#include <isa-l/crc.h>
#include <sys/stat.h>

#include <bit>
#include <cstddef>

#include "scene/error.h"
#include "scene/stored_bounds.h"

namespace raylume::zarr {
namespace {

static_assert(sizeof(BoundsRecord) == 48, "the file's form is fixed");

constexpr std::size_t records_per_page = 512;
constexpr std::uint64_t largest_file = std::uint64_t{4} << 30U;

bool is_unsigned(VoxelType type) { return name_of(type).front() == 'u'; }

std::uint64_t bits_of(long double value, VoxelType type) {
    if (!is_integer(type)) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    return is_unsigned(type) ? static_cast<std::uint64_t>(value)
                             : std::bit_cast<std::uint64_t>(static_cast<std::int64_t>(value));
}

long double value_of(std::uint64_t bits, VoxelType type) {
    if (!is_integer(type)) return std::bit_cast<double>(bits);
    return is_unsigned(type) ? static_cast<long double>(bits)
                             : static_cast<long double>(std::bit_cast<std::int64_t>(bits));
}

std::uint32_t checksum_of(const BoundsRecord& record, const ArrayLayout& layout) {
    std::uint32_t sum = 0;
    const auto add = [&](std::span<const std::byte> bytes) {
        sum = crc32_gzip_refl(sum, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    };
    for (const Indices* sizes : {&layout.shape, &layout.chunk_shape, &layout.strides})
        add(std::as_bytes(std::span(*sizes)));
    add(std::as_bytes(std::span(name_of(layout.type))));
    const bool swapped = size_of(layout.type) > 1 && layout.coding.byte_order != std::endian::native;
    add(std::array{swapped ? std::byte{1} : std::byte{0}});
    add(std::as_bytes(std::span(&record, 1)).first(offsetof(BoundsRecord, checksum)));
    return sum;
}

/// The size and the time of a file.
std::optional<std::pair<std::uint64_t, std::int64_t>> stamp_of(const std::filesystem::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    // Unsigned, since a file may claim any time.
    const std::uint64_t time = static_cast<std::uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000U +
                               static_cast<std::uint64_t>(status.st_mtim.tv_nsec);
    return std::pair(static_cast<std::uint64_t>(status.st_size), static_cast<std::int64_t>(time));
}

}  // namespace

std::optional<BoundsRecord> bounds_record(const ArrayLayout& layout, const ChunkFiles& files, std::int64_t chunk,
                                          const StoredBounds& bounds) {
    const auto stamp = stamp_of(files.path_of(chunk));
    if (!stamp) return std::nullopt;
    BoundsRecord record{chunk,
                        stamp->first,
                        stamp->second,
                        bits_of(bounds.least, layout.type),
                        bits_of(bounds.greatest, layout.type),
                        bounds.has_gaps ? 1U : 0U};
    record.checksum = checksum_of(record, layout);
    return record;
}

ChunkBounds::ChunkBounds(const ArrayLayout& layout, const ChunkFiles& files) : layout_(layout), files_(files) {
    const std::filesystem::path path = layout.folder / chunk_bounds_name;
    std::error_code ignored;
    if (layout.sharding || !std::filesystem::is_regular_file(path, ignored)) return;
    try {
        file_.emplace(path);
    } catch (const FileError&) {
        return;  // The array is whole without it.
    }
    if (file_->size() <= largest_file) count_ = file_->size() / sizeof(BoundsRecord);
    pages_.resize((count_ + records_per_page - 1) / records_per_page);
}

ChunkBounds::Entry& ChunkBounds::entry_at(std::size_t place) const {
    std::vector<Entry>& page = pages_[place / records_per_page];
    if (page.empty()) {
        const std::size_t first = place - place % records_per_page;
        std::vector<BoundsRecord> records(std::min(records_per_page, count_ - first));
        file_->read(first * sizeof(BoundsRecord), std::as_writable_bytes(std::span(records)));
        page.reserve(records.size());
        for (const BoundsRecord& record : records) page.push_back({record});
    }
    return page[place % records_per_page];
}

ChunkBounds::Entry* ChunkBounds::find(std::int64_t chunk) const {
    std::size_t low = 0;
    std::size_t high = std::min(count_, static_cast<std::size_t>(chunk) + 1);
    // Where no chunk is left out, the first guess is right.
    for (std::size_t guess = high - 1; low < high; guess = low + (high - low) / 2) {
        Entry& entry = entry_at(guess);
        if (entry.record.chunk == chunk) return &entry;
        if (entry.record.chunk < chunk) {
            low = guess + 1;
        } else {
            high = guess;
        }
    }
    return nullptr;
}

bool ChunkBounds::is_fresh(Entry& entry) const {
    if (entry.trust != Trust::unchecked) return entry.trust == Trust::fresh;
    // The drawing thread asks, and over a network each look at a file takes long.
    const auto start = std::chrono::steady_clock::now();
    if (spent_checking_ > std::chrono::milliseconds(200) + (start - opened_) / 5) return false;
    const BoundsRecord& record = entry.record;
    const bool fresh = record.checksum == checksum_of(record, layout_) &&
                       stamp_of(files_.path_of(record.chunk)) == std::pair(record.file_bytes, record.file_time);
    entry.trust = fresh ? Trust::fresh : Trust::stale;
    spent_checking_ += std::chrono::steady_clock::now() - start;
    return fresh;
}

std::optional<StoredBounds> ChunkBounds::of(std::span<const std::int64_t> chunks) const {
    const std::scoped_lock lock(mutex_);
    StoredBounds bounds = no_bounds;
    try {
        for (const std::int64_t chunk : chunks) {
            Entry* const entry = find(chunk);
            if (entry == nullptr || !is_fresh(*entry)) return std::nullopt;
            const BoundsRecord& record = entry->record;
            bounds = merged(bounds, {value_of(record.least, layout_.type), value_of(record.greatest, layout_.type),
                                     record.has_gaps != 0});
        }
    } catch (const FileError&) {
        return std::nullopt;
    }
    return bounds;
}

}  // namespace raylume::zarr
