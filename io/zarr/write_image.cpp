#include "io/zarr/write_image.h"

#include <blosc.h>
#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <functional>
#include <mutex>

#include "io/zarr/chunked_volume.h"
#include "io/zarr/written_metadata.h"
#include "scene/error.h"
#include "scene/halved_volume.h"
#include "scene/level_sizes.h"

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
/// channels of one place together, which some files interleave.
void for_each_bar(const VoxelSource& source, std::int64_t chunks_per_bar, const BarVisitor& visit) {
    const VolumeInfo& info = source.info();
    Extent step = brick_size(info.size);
    step[0] *= chunks_per_bar;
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
        Bytes voxels(static_cast<std::size_t>(voxel_count(bar.size)) * size_of(info.type));
        source.read(bar, voxels);
        visit(bar, voxels);
    };
    tbb::parallel_pipeline(static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, VoxelRegion>(tbb::filter_mode::serial_in_order, choose) &
                               tbb::make_filter<VoxelRegion, void>(tbb::filter_mode::parallel, read));
}

/// Leaves out the chunks that are all zero, which is the fill value.
void write_chunks(const OutputStore& store, const ArrayLayout& layout, const VoxelRegion& bar, const Bytes& voxels) {
    const Extent size{layout.chunk_shape[4], layout.chunk_shape[3], layout.chunk_shape[2]};
    const std::size_t value_bytes = size_of(layout.type);
    const auto bytes_of = [&](std::int64_t values) { return static_cast<std::size_t>(values) * value_bytes; };
    const Bytes blank(bytes_of(voxel_count(size)));
    Bytes chunk;
    std::string packed(blank.size() + BLOSC_MAX_OVERHEAD, '\0');
    for (std::int64_t x = 0; x < bar.size[0]; x += size[0]) {
        chunk = blank;
        for (std::int64_t z = 0; z < bar.size[2]; ++z) {
            for (std::int64_t y = 0; y < bar.size[1]; ++y) {
                std::memcpy(&chunk[bytes_of((z * size[1] + y) * size[0])],
                            &voxels[bytes_of((z * bar.size[1] + y) * bar.size[0] + x)],
                            bytes_of(std::min(size[0], bar.size[0] - x)));
            }
        }
        if (std::memcmp(chunk.data(), blank.data(), chunk.size()) == 0) continue;
        const int length = blosc_compress_ctx(blosc_level, BLOSC_SHUFFLE, value_bytes, chunk.size(), chunk.data(),
                                              packed.data(), packed.size(), blosc_codec, blosc_block_bytes, 1);
        if (length <= 0) throw FileError(store.path(), "compressing failed");
        const std::string key = fmt::format("{}/{}/{}/{}/{}", bar.frame, bar.channel, bar.first[2] / size[2],
                                            bar.first[1] / size[1], (bar.first[0] + x) / size[0]);
        write_file(store, layout.folder / key, {packed.data(), static_cast<std::size_t>(length)});
    }
}

StoredRange range_of(const Bytes& voxels, VoxelType type) {
    StoredRange range;
    visit_type(type, [&]<typename Voxel>(Voxel) {
        for (const Voxel voxel :
             std::span(reinterpret_cast<const Voxel*>(voxels.data()), voxels.size() / sizeof(Voxel))) {
            const auto value = static_cast<double>(voxel);
            if (!std::is_integral_v<Voxel> && !std::isfinite(value)) continue;
            if (value < range.least) range.least = value;
            if (value > range.greatest) range.greatest = value;
        }
    });
    return range;
}

/// Returns the range of each channel.
std::vector<StoredRange> write_finest(const VoxelSource& source, const BarVisitor& write) {
    const VolumeInfo& info = source.info();
    const std::int64_t chunk_bytes = voxel_count(brick_size(info.size)) * static_cast<std::int64_t>(size_of(info.type));
    std::vector<StoredRange> ranges(static_cast<std::size_t>(info.channels));
    std::mutex mutex;
    for_each_bar(source, most_bar_bytes / chunk_bytes, [&](const VoxelRegion& bar, const Bytes& voxels) {
        write(bar, voxels);
        const StoredRange found = range_of(voxels, info.type);
        const std::scoped_lock lock(mutex);
        StoredRange& range = ranges[static_cast<std::size_t>(bar.channel)];
        range = {std::min(range.least, found.least), std::max(range.greatest, found.greatest)};
    });
    return ranges;
}

}  // namespace

void write_image(const VoxelSource& source, const OutputStore& store, Progress& progress) {
    const VolumeInfo& info = source.info();
    const std::vector<Extent> sizes = pyramid_sizes(info);
    std::int64_t voxels = 0;
    for (const Extent& size : sizes) voxels += voxel_count(size) * info.channels * info.frames;
    progress.begin("Writing " + store.path().filename().string(), static_cast<std::uint64_t>(voxels));

    std::vector<ArrayLayout> layouts{layout_of(info, store.draft() / "0")};
    const BarVisitor write = [&](const VoxelRegion& bar, const Bytes& values) {
        write_chunks(store, layouts.back(), bar, values);
        progress.advance(static_cast<std::uint64_t>(voxel_count(bar.size)));
    };
    const auto finish_level = [&] {
        write_file(store, layouts.back().folder / ".zarray", array_metadata(layouts.back()));
    };
    const std::vector<StoredRange> ranges = write_finest(source, write);
    finish_level();

    const std::vector roles{AxisRole::frame, AxisRole::channel, AxisRole::z, AxisRole::y, AxisRole::x};
    VolumeInfo written = info;
    for (std::size_t level = 1; level < sizes.size(); ++level) {
        const HalvedVolume halved(std::make_shared<ChunkedVolume>(written, layouts.back(), roles, kept_chunk_bytes),
                                  sizes[level]);
        written = halved.info();
        layouts.push_back(layout_of(written, store.draft() / std::to_string(level)));
        for_each_bar(halved, 1, write);
        finish_level();
    }
    // Last, so that what a killed program leaves is no image.
    write_file(store, store.draft() / ".zattrs", image_attributes(info, sizes, ranges));
    write_file(store, store.draft() / ".zgroup", "{\"zarr_format\": 2}\n");
}

}  // namespace raylume::zarr
