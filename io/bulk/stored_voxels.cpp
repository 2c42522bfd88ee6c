#include "io/bulk/stored_voxels.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <optional>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/chunk_cache.h"
#include "io/bulk/decompress.h"
#include "io/bulk/file_volume.h"
#include "io/bulk/input_file.h"
#include "io/bulk/text_streams.h"
#include "io/bulk/unpacked_volume.h"
#include "scene/byte_units.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// The least that `bytes` of voxels can take up in a file.
std::uint64_t least_encoded_size(std::uint64_t bytes, Encoding encoding, VoxelType type) {
    switch (encoding) {
        case Encoding::deflate:
            return bytes / deflate_best_ratio;
        case Encoding::bzip2:
            return 1;
        case Encoding::text:
            return bytes / size_of(type) * 2 - 1;
        case Encoding::hex:
            return bytes * 2;
        case Encoding::raw:
            break;
    }
    return bytes;
}

/// Refuses files that are too short for their share, and moves the offsets of raw ones to the first voxel.
/// Returns the bytes that they hold.
std::uint64_t locate_voxels(StoredVoxels& stored, std::uint64_t share, VoxelType type, Progress& progress) {
    const bool raw = stored.encoding == Encoding::raw;
    const std::uint64_t needed = least_encoded_size(share, stored.encoding, type);
    std::uint64_t total = 0;
    for (DataFile& file : stored.files) {
        progress.throw_if_cancelled();
        const std::uint64_t size = InputFile(file.path).size();
        std::uint64_t held = size - std::min(size, file.offset);
        if (raw && !stored.at_end) held -= std::min(held, stored.skip);
        if (held < needed) {
            throw FileError(file.path, fmt::format("the data is truncated: the voxels take {} bytes, but it has {}{}",
                                                   share, raw ? "" : "only an encoded ", held));
        }
        if (raw) file.offset = size - (stored.at_end ? share : held);
        total += held;
    }
    if (raw) {
        stored.skip = 0;
        stored.at_end = false;
    }
    return total;
}

/// Each read of one channel passes over all that are interleaved with it, so only a few may be.
bool suits_reading_in_place(const StorageOrder& order) {
    const std::int64_t x = stored_offset(order, AxisRole::x, 1);
    const std::int64_t y = stored_offset(order, AxisRole::y, 1);
    return x <= 4 && (y == 0 || y >= x);
}

std::unique_ptr<ByteStream> decoded_stream(const DataFile& file, Encoding encoding, VoxelType type) {
    std::unique_ptr<ByteStream> stream = file_stream(file.path, file.offset);
    switch (encoding) {
        case Encoding::deflate:
            return inflate_stream(std::move(stream));
        case Encoding::bzip2:
            return bzip2_stream(std::move(stream));
        case Encoding::text:
            return number_stream(std::move(stream), type);
        case Encoding::hex:
            return hex_stream(std::move(stream));
        case Encoding::raw:
            break;
    }
    return stream;
}

std::uint64_t skip_unless_cancelled(ByteStream& stream, std::uint64_t count, const Progress& progress) {
    std::uint64_t passed = 0;
    while (const std::uint64_t step = stream.skip(std::min(count - passed, 4 * mebibyte))) {
        passed += step;
        progress.throw_if_cancelled();
    }
    return passed;
}

/// Where decoded voxels go: one of the two.
struct Target {
    std::shared_ptr<MemoryVolume> memory;
    std::optional<UnpackedVolume> disk;
};

void decode_file(const StoredVoxels& stored, std::size_t number, VoxelType type, std::size_t share,
                 const Target& target, Progress& progress) {
    const auto open = [&] { return decoded_stream(stored.files[number], stored.encoding, type); };
    std::uint64_t skip = stored.skip;
    if (stored.at_end) skip = std::max(skip_unless_cancelled(*open(), UINT64_MAX, progress), share) - share;
    const std::unique_ptr<ByteStream> stream = open();
    skip_unless_cancelled(*stream, skip, progress);

    const bool in_place = target.memory && is_planar(stored.order);
    const bool transposed = target.memory && !in_place;
    // Transposing is quick only when a piece holds many slices.
    const std::size_t piece_bytes = transposed && stored.files.size() == 1 ? 32 * mebibyte : 2 * mebibyte;
    std::vector<std::byte> staging(in_place ? 0 : std::min(piece_bytes, share));
    for (std::size_t at = number * share, end = at + share; at < end; at += piece_bytes) {
        const std::size_t length = std::min(piece_bytes, end - at);
        const std::span<std::byte> piece =
            in_place ? target.memory->bytes().subspan(at, length) : std::span(staging).first(length);
        stream->read(piece);
        if (stored.encoding != Encoding::text) make_native(piece, size_of(type), stored.byte_order);
        if (transposed)
            scatter_values(stored.order, static_cast<std::int64_t>(at / size_of(type)), piece, *target.memory);
        if (target.disk) target.disk->write(at, piece);
        progress.advance(length);
    }
    if (stored.nothing_follows && stream->skip(1) > 0) {
        throw Error(fmt::format("the voxels take {} bytes, but the data is longer", share));
    }
    stream->finish();
}

}  // namespace

std::shared_ptr<const VoxelSource> open_stored_voxels(VolumeInfo info, StoredVoxels stored, Progress& progress) {
    check_volume_info(info);
    const std::uint64_t bytes = checked_byte_count(info);
    if (stored.files.empty() || bytes / size_of(info.type) % stored.files.size() != 0) {
        throw Error(fmt::format("the voxels cannot be shared equally among {} data files", stored.files.size()));
    }
    const std::uint64_t share = bytes / stored.files.size();
    const VoxelType type = info.type;
    const std::uint64_t encoded_bytes = locate_voxels(stored, share, type, progress);
    if (stored.encoding == Encoding::raw &&
        (suits_reading_in_place(stored.order) || bytes > ChunkCache::room_to_keep())) {
        return std::make_shared<FileVolume>(std::move(info), std::move(stored));
    }

    Target target;
    if (unpacks_into_memory(bytes)) {
        target.memory = allocate_volume(std::move(info));
    } else {
        target.disk.emplace(std::move(info), stored.order, encoded_bytes);
    }
    progress.begin((target.disk ? "Unpacking " : "Reading ") + stored.files.front().path.filename().string(), bytes);
    const auto decode = [&](std::size_t number) {
        try {
            decode_file(stored, number, type, share, target, progress);
        } catch (const Cancelled&) {
            throw;
        } catch (const FileError&) {
            throw;
        } catch (const Error& error) {
            throw FileError(stored.files[number].path, error.what());
        }
    };
    if (stored.files.size() == 1) {
        decode(0);
    } else {
        tbb::parallel_for(std::size_t{0}, stored.files.size(), decode);
    }
    return target.disk ? target.disk->finish() : target.memory;
}

}  // namespace raylume
