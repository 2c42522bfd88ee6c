#include "io/bulk/voxel_writer.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "scene/error.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

using Bytes = std::vector<std::byte>;

template <typename From, typename To>
void convert(const Bytes& stored, double slope, double intercept, Bytes& out) {
    const auto* const from = reinterpret_cast<const From*>(stored.data());
    auto* const to = reinterpret_cast<To*>(out.data());
    for (std::size_t i = 0; i < out.size() / sizeof(To); ++i) {
        to[i] = static_cast<To>(static_cast<double>(from[i]) * slope + intercept);
    }
}

Bytes read_channel(const VoxelSource& source, const VoxelRegion& region, const VoxelOutput& output) {
    const VolumeInfo& info = source.info();
    const auto count = static_cast<std::size_t>(voxel_count(region.size));
    Bytes stored(count * size_of(info.type));
    source.read(region, stored);
    if (output.type == info.type && !output.apply_slope) return stored;

    Bytes converted(count * size_of(output.type));
    const double slope = output.apply_slope ? info.slope : 1;
    const double intercept = output.apply_slope ? info.intercept : 0;
    visit_type(info.type, [&]<typename From>(From) {
        const auto to_output = output.type == VoxelType::int16     ? convert<From, std::int16_t>
                               : output.type == VoxelType::int32   ? convert<From, std::int32_t>
                               : output.type == VoxelType::float32 ? convert<From, float>
                                                                   : convert<From, double>;
        to_output(stored, slope, intercept, converted);
    });
    return converted;
}

Bytes read_interleaved(const VoxelSource& source, VoxelRegion region, const VoxelOutput& output) {
    const auto channels = static_cast<std::size_t>(source.info().channels);
    const auto count = static_cast<std::size_t>(voxel_count(region.size));
    Bytes voxels(count * channels * size_of(output.type));
    for (std::size_t channel = 0; channel < channels; ++channel, ++region.channel) {
        const Bytes values = read_channel(source, region, output);
        visit_type(output.type, [&](auto zero) {
            for (std::size_t i = 0; i < count; ++i) {
                std::memcpy(&voxels[(i * channels + channel) * sizeof zero], &values[i * sizeof zero], sizeof zero);
            }
        });
    }
    return voxels;
}

/// Deflate blocks that end on a byte and refer to nothing before them, so that runs of them can be joined.
Bytes deflate_blocks(Bytes& plain) {
    if (plain.size() > 1U << 31U) throw Error("one row of voxels is too long to compress");
    Bytes packed(plain.size() + plain.size() / 8 + 1024);
    const auto scratch = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL2_DEFAULT);
    const auto stream = std::make_unique_for_overwrite<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 2;
    stream->level_buf = scratch.get();
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->flush = FULL_FLUSH;
    stream->next_in = reinterpret_cast<std::uint8_t*>(plain.data());
    stream->avail_in = static_cast<std::uint32_t>(plain.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
    stream->avail_out = static_cast<std::uint32_t>(packed.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error("compressing failed");
    packed.resize(stream->total_out);
    return packed;
}

struct Piece {
    Piece(Bytes bytes, bool gzip) : plain(std::move(bytes)), packed(gzip ? deflate_blocks(plain) : Bytes()) {}

    Bytes plain;
    Bytes packed;
};

/// Puts pieces into a file in order, inside a gzip member if asked.
class PieceWriter {
public:
    PieceWriter(OutputFile& file, bool gzip) : file_(file), gzip_(gzip) {
        using namespace std::string_view_literals;
        if (gzip_) file_.write("\x1F\x8B\x08\0\0\0\0\0\0\xFF"sv);
    }

    void write(const Piece& piece) {
        file_.write(gzip_ ? piece.packed : piece.plain);
        if (!gzip_) return;
        crc_ = crc32_gzip_refl(crc_, reinterpret_cast<const unsigned char*>(piece.plain.data()), piece.plain.size());
        length_ += static_cast<std::uint32_t>(piece.plain.size());
    }

    void finish() {
        if (!gzip_) return;
        std::string trailer{'\x03', '\0'};  // An empty block that is marked as the last.
        for (const std::uint32_t word : {crc_, length_}) {
            for (unsigned shift = 0; shift < 32; shift += 8) trailer += static_cast<char>(word >> shift);
        }
        file_.write(trailer);
    }

private:
    OutputFile& file_;
    bool gzip_;
    std::uint32_t crc_ = 0;
    std::uint32_t length_ = 0;  ///< Modulo 2^32, as gzip defines it.
};

}  // namespace

void write_voxels(const VoxelSource& source, const VoxelOutput& output, std::string_view prefix, OutputFile& file,
                  Progress& progress) {
    constexpr std::int64_t piece_bytes = 1 << 20U;
    // Each is held as read, converted and compressed, and together they take a quarter of the budget at most.
    const auto most_pieces_at_once =
        static_cast<int>(std::clamp<std::uint64_t>(host_budget() / 12 / piece_bytes, 1, 32));
    const VolumeInfo& info = source.info();
    const std::int64_t together = output.interleave ? info.channels : 1;
    const std::int64_t voxel_bytes = together * static_cast<std::int64_t>(size_of(output.type));
    const std::vector<VoxelRegion> slabs =
        split_into_slabs({.size = info.size}, std::max<std::int64_t>(piece_bytes / voxel_bytes, 1));
    const std::int64_t pieces = std::ssize(slabs) * info.frames * (info.channels / together);
    progress.begin("Writing " + file.path().filename().string(), static_cast<std::uint64_t>(pieces));

    PieceWriter writer(file, output.gzip);
    const auto prefix_bytes = std::as_bytes(std::span(prefix));
    if (!prefix.empty()) writer.write({{prefix_bytes.begin(), prefix_bytes.end()}, output.gzip});

    // The pipeline passes only numbers: after a failure it would not free the pieces that wait for their turn.
    const int at_once = std::min(2 * tbb::this_task_arena::max_concurrency(), most_pieces_at_once);
    std::vector<std::optional<Piece>> under_way(static_cast<std::size_t>(at_once));
    const auto place_of = [&](std::int64_t piece) -> auto& {
        return under_way[static_cast<std::size_t>(piece % at_once)];
    };
    std::int64_t next = 0;
    const auto choose = [&](tbb::flow_control& flow) {
        if (next >= pieces) flow.stop();
        return next++;
    };
    const auto encode = [&](std::int64_t piece) {
        const std::int64_t grid = piece / std::ssize(slabs);
        VoxelRegion region = slabs[static_cast<std::size_t>(piece % std::ssize(slabs))];
        region.frame = grid % info.frames;
        region.channel = grid / info.frames;
        place_of(piece).emplace(
            together > 1 ? read_interleaved(source, region, output) : read_channel(source, region, output),
            output.gzip);
        return piece;
    };
    const auto append = [&](std::int64_t piece) {
        writer.write(*std::exchange(place_of(piece), std::nullopt));
        progress.advance(1);
    };
    tbb::parallel_pipeline(under_way.size(),
                           tbb::make_filter<void, std::int64_t>(tbb::filter_mode::serial_in_order, choose) &
                               tbb::make_filter<std::int64_t, std::int64_t>(tbb::filter_mode::parallel, encode) &
                               tbb::make_filter<std::int64_t, void>(tbb::filter_mode::serial_in_order, append));
    writer.finish();
}

}  // namespace raylume
