#include "io/zarr/write_image.h"

#include <blosc.h>
#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>
#include <mutex>

#include "io/zarr/chunked_volume.h"
#include "io/zarr/written_metadata.h"
#include "scene/error.h"
#include "scene/halved_volume.h"
#include "scene/host_budget.h"
#include "scene/level_sizes.h"
#include "scene/stored_bounds.h"

namespace raylume::zarr {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<std::byte>;
using BarVisitor = std::function<void(const VoxelRegion&, const Bytes&)>;

constexpr std::int64_t most_bar_bytes = 16 << 20;
constexpr std::size_t kept_chunk_bytes = 256U << 20U;

void write_file(const OutputStore& store, const fs::path& path, std::string_view bytes) {
    std::error_code failure;
    fs::create_directories(path.parent_path(), failure);
    if (!failure) {
        std::ofstream file(path, std::ios::binary);
        file << bytes;
        file.close();
        if (file) return;
        failure = {errno, std::generic_category()};
    }
    throw FileError(store.path(), "cannot be written: " + failure.message());
}

ArrayLayout layout_of(const VolumeInfo& level, fs::path folder) {
    const Extent chunk = brick_size(level.size);
    ArrayLayout layout{.folder = std::move(folder),
                       .shape = {level.frames, level.channels, level.size[2], level.size[1], level.size[0]},
                       .chunk_shape = {1, 1, chunk[2], chunk[1], chunk[0]},
                       .type = level.type,
                       .coding = {.byte_order = std::endian::native, .compressor = Compressor::blosc},
                       .separator = "/"};
    layout.strides = row_major_strides(layout.chunk_shape);
    return layout;
}

/// Reads every voxel once, on all cores, in bars: runs of chunks along x. They are begun in storage order, with the
/// channels of one place together, which some files interleave. A bar that is known to be zero comes without voxels.
void for_each_bar(const VoxelSource& source, std::int64_t chunks_per_bar, const BarVisitor& visit) {
    const VolumeInfo& info = source.info();
    Extent step = brick_size(info.size);
    // A thread holds its bar and a few chunks: for a coarser level, the eight that one is made from.
    constexpr std::int64_t chunks_beside_bar = 12;
    const auto room = static_cast<std::int64_t>(host_budget() / 4 / size_of(info.type)) / voxel_count(step);
    const std::int64_t threads =
        std::clamp<std::int64_t>(room / (chunks_beside_bar + 1), 1, tbb::this_task_arena::max_concurrency());
    step[0] *= std::clamp<std::int64_t>(room / threads - chunks_beside_bar, 1, chunks_per_bar);
    VoxelRegion next;
    const auto choose = [&](tbb::flow_control& flow) {
        VoxelRegion bar = next;
        if (bar.frame == info.frames) {
            flow.stop();
            return bar;
        }
        next.channel = (next.channel + 1) % info.channels;
        bool carry = next.channel == 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            bar.size.at(axis) = std::min(step.at(axis), info.size.at(axis) - bar.first.at(axis));
            if (!carry) continue;
            next.first.at(axis) = (bar.first.at(axis) + bar.size.at(axis)) % info.size.at(axis);
            carry = next.first.at(axis) == 0;
        }
        if (carry) ++next.frame;
        return bar;
    };
    const auto read = [&](const VoxelRegion& bar) {
        const std::optional<StoredBounds> known = source.known_bounds(bar);
        if (known && known->least == 0 && known->greatest == 0 && !known->has_gaps) return visit(bar, {});
        Bytes voxels(static_cast<std::size_t>(voxel_count(bar.size)) * size_of(info.type));
        source.read(bar, voxels);
        visit(bar, voxels);
    };
    tbb::parallel_pipeline(static_cast<std::size_t>(threads),
                           tbb::make_filter<void, VoxelRegion>(tbb::filter_mode::serial_in_order, choose) &
                               tbb::make_filter<VoxelRegion, void>(tbb::filter_mode::parallel, read));
}

/// Writes one level, from many threads.
class LevelWriter {
public:
    LevelWriter(const OutputStore& store, const VolumeInfo& level, std::size_t number)
        : store_(store),
          layout_(layout_of(level, store.draft() / std::to_string(number))),
          files_(layout_),
          size_(level.size),
          channel_bounds_(static_cast<std::size_t>(level.channels), no_bounds) {}

    [[nodiscard]] const ArrayLayout& layout() const { return layout_; }

    /// Leaves out the chunks that are all zero, which is the fill value. No voxels stand for zeros.
    void write(const VoxelRegion& bar, const Bytes& voxels) {
        const Extent chunk_size = brick_size(size_);
        const std::size_t value_bytes = size_of(layout_.type);
        if (voxels.empty()) return keep(bar.channel, {}, std::nullopt);
        Bytes chunk(static_cast<std::size_t>(voxel_count(chunk_size)) * value_bytes);
        for_each_place(cells_around(bar, chunk_size), [&](const Extent& place) {
            const VoxelRegion held = cell_at(place, chunk_size, size_);
            if (held.size != chunk_size) std::ranges::fill(chunk, std::byte{0});
            const RegionBuffer buffer{{held.first, chunk_size}, value_bytes, chunk.data()};
            buffer.copy_from(bar, voxels.data());
            if (chunk[0] == std::byte{0} && std::memcmp(chunk.data(), chunk.data() + 1, chunk.size() - 1) == 0) {
                return keep(bar.channel, {}, std::nullopt);
            }
            const std::int64_t number = files_.number_at({bar.frame, bar.channel, place[2], place[1], place[0]});
            write_chunk(files_.path_of(number), chunk);
            const StoredBounds bounds = bounds_of(held, buffer.region, chunk.data(), layout_.type);
            keep(bar.channel, bounds, bounds_record(layout_, files_, number, bounds));
        });
    }

    /// Returns the range of each channel.
    std::vector<StoredRange> finish() {
        std::ranges::sort(records_, {}, &BoundsRecord::chunk);
        write_file(store_, layout_.folder / chunk_bounds_name,
                   {reinterpret_cast<const char*>(records_.data()), std::span(records_).size_bytes()});
        write_file(store_, layout_.folder / ".zarray", array_metadata(layout_));
        std::vector<StoredRange> ranges;
        ranges.reserve(channel_bounds_.size());
        for (const StoredBounds& bounds : channel_bounds_)
            ranges.push_back({static_cast<double>(bounds.least), static_cast<double>(bounds.greatest)});
        return ranges;
    }

private:
    void write_chunk(const fs::path& path, const Bytes& chunk) const {
        const std::size_t room = chunk.size() + BLOSC_MAX_OVERHEAD;
        const auto packed = std::make_unique_for_overwrite<char[]>(room);
        const int length = blosc_compress_ctx(blosc_level, BLOSC_SHUFFLE, size_of(layout_.type), chunk.size(),
                                              chunk.data(), packed.get(), room, blosc_codec, blosc_block_bytes, 1);
        if (length <= 0) throw FileError(store_.path(), "compressing failed");
        write_file(store_, path, {packed.get(), static_cast<std::size_t>(length)});
    }

    void keep(std::int64_t channel, const StoredBounds& bounds, const std::optional<BoundsRecord>& record) {
        const std::scoped_lock lock(mutex_);
        StoredBounds& so_far = channel_bounds_[static_cast<std::size_t>(channel)];
        so_far = merged(so_far, bounds);
        if (record) records_.push_back(*record);
    }

    const OutputStore& store_;
    ArrayLayout layout_;
    ChunkFiles files_;
    Extent size_;
    std::mutex mutex_;
    std::vector<StoredBounds> channel_bounds_;
    std::vector<BoundsRecord> records_;
};

}  // namespace

void write_image(const VoxelSource& source, const OutputStore& store, Progress& progress) {
    const VolumeInfo& info = source.info();
    const std::vector<Extent> sizes = pyramid_sizes(info);
    std::int64_t voxels = 0;
    for (const Extent& size : sizes) voxels += voxel_count(size) * info.channels * info.frames;
    progress.begin("Writing " + store.path().filename().string(), static_cast<std::uint64_t>(voxels));

    ArrayLayout layout;
    const auto write_level = [&](const VoxelSource& level, std::size_t number, std::int64_t chunks_per_bar) {
        LevelWriter writer(store, level.info(), number);
        for_each_bar(level, chunks_per_bar, [&](const VoxelRegion& bar, const Bytes& values) {
            writer.write(bar, values);
            progress.advance(static_cast<std::uint64_t>(voxel_count(bar.size)));
        });
        layout = writer.layout();
        return writer.finish();
    };
    const std::int64_t chunk_bytes = voxel_count(brick_size(info.size)) * static_cast<std::int64_t>(size_of(info.type));
    const std::vector<StoredRange> ranges = write_level(source, 0, most_bar_bytes / chunk_bytes);

    const std::vector roles{AxisRole::frame, AxisRole::channel, AxisRole::z, AxisRole::y, AxisRole::x};
    const std::size_t kept_bytes = std::min<std::size_t>(kept_chunk_bytes, host_budget() / 4);
    VolumeInfo written = info;
    for (std::size_t level = 1; level < sizes.size(); ++level) {
        const HalvedVolume halved(std::make_shared<ChunkedVolume>(written, layout, roles, kept_bytes), sizes[level]);
        written = halved.info();
        write_level(halved, level, 1);
    }
    // Last, so that what a killed program leaves is no image.
    write_file(store, store.draft() / ".zattrs", image_attributes(info, sizes, ranges));
    write_file(store, store.draft() / ".zgroup", "{\"zarr_format\": 2}\n");
}

}  // namespace raylume::zarr
