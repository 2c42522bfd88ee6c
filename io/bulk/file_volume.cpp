#include "io/bulk/file_volume.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/page_error.h"

namespace raylume {
namespace {

/// The most that one thread reads of a region, and so the most that it asks the disk for ahead of time.
constexpr std::int64_t batch_bytes = 32 << 20U;
constexpr std::int64_t page_bytes = 4096;

/// Whether any value of the box that starts at byte `start` lies in one of the ascending stretches.
bool touches(std::span<const InputFile::Stretch> stretches, std::span<const Walk> walks, std::int64_t start,
             std::int64_t value_bytes) {
    const Walk& walk = walks.back();
    const std::span<const Walk> inner = walks.first(walks.size() - 1);
    const std::int64_t stride = walk.from_stride * value_bytes;
    const std::int64_t length = span_of(inner) * value_bytes;
    for (std::int64_t step = 0; step < walk.count;) {
        const std::int64_t at = start + step * stride;
        stretches = {std::ranges::upper_bound(stretches, at, {}, &InputFile::Stretch::end), stretches.end()};
        if (stretches.empty()) return false;
        if (const std::int64_t short_by = stretches.front().begin - (at + length); short_by >= 0) {
            step += short_by / stride + 1;
        } else if (inner.empty() || touches(stretches, inner, at, value_bytes)) {
            return true;
        } else {
            ++step;
        }
    }
    return false;
}

}  // namespace

/// One thread's way into the array, whichever files its bytes are in.
class FileVolume::Cursor {
public:
    explicit Cursor(const FileVolume& volume)
        : volume_(volume), bytes_per_file_(checked_byte_count(volume.info_) / volume.stored_.files.size()) {}

    /// Calls `work(file, offset, done, length)` for each part of `count` values that lies in one file.
    template <typename Work>
    void for_each_part(std::int64_t first, std::int64_t count, Work work) {
        const auto start = static_cast<std::uint64_t>(first * volume_.value_bytes_);
        const auto bytes = static_cast<std::size_t>(count * volume_.value_bytes_);
        for (std::size_t done = 0; done < bytes;) {
            const DataFile& file = volume_.stored_.files.at((start + done) / bytes_per_file_);
            const std::uint64_t within = (start + done) % bytes_per_file_;
            const std::size_t length = std::min<std::uint64_t>(bytes - done, bytes_per_file_ - within);
            try {
                work(open(file), file.offset + within, done, length);
            } catch (const FileError& error) {
                if (file.page == 0) throw;
                throw page_error(file.path, file.page, error);
            }
            done += length;
        }
    }

private:
    const InputFile& open(const DataFile& file) {
        if (volume_.only_file_) return *volume_.only_file_;
        if (!open_ || open_->path().native() != file.path.native()) open_.emplace(file.path);
        return *open_;
    }

    const FileVolume& volume_;
    std::uint64_t bytes_per_file_;
    std::optional<InputFile> open_;
};

FileVolume::FileVolume(VolumeInfo info, StoredVoxels stored) : info_(std::move(info)), stored_(std::move(stored)) {
    const std::filesystem::path& first = stored_.files.front().path;
    if (std::ranges::all_of(stored_.files, [&](const DataFile& file) { return file.path == first; })) {
        only_file_ = std::make_shared<InputFile>(first);
    }
}

FileVolume::FileVolume(VolumeInfo info, StorageOrder order, std::shared_ptr<const InputFile> file)
    : info_(std::move(info)),
      stored_{.files = {{file->path()}}, .order = std::move(order), .byte_order = std::endian::native},
      only_file_(std::move(file)) {}

Extent FileVolume::strides() const {
    using enum AxisRole;
    return {stored_offset(stored_.order, x, 1), stored_offset(stored_.order, y, 1), stored_offset(stored_.order, z, 1)};
}

std::int64_t FileVolume::first_value(const VoxelRegion& region) const {
    std::int64_t first = stored_offset(stored_.order, AxisRole::channel, region.channel) +
                         stored_offset(stored_.order, AxisRole::frame, region.frame);
    for (std::size_t axis = 0; axis < 3; ++axis) first += region.first.at(axis) * strides_.at(axis);
    return first;
}

void FileVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (voxel_count(region.size) == 0) return;
    const BoxRuns runs(walks_over(region.size, strides_), value_bytes_);
    const std::int64_t first = first_value(region);
    const std::int64_t batch = batch_bytes / std::max(runs[0].length * value_bytes_, page_bytes);
    if (runs.count() <= batch) return read_runs(runs, 0, runs.count(), first, out.data());
    // Isolated, or a waiting thread could start on the caller's next region while its buffer is in use.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::int64_t{0}, runs.count(), batch, [&](std::int64_t begin) {
            read_runs(runs, begin, std::min(begin + batch, runs.count()), first, out.data());
        });
    });
}

void FileVolume::read_runs(const BoxRuns& runs, std::int64_t begin, std::int64_t end, std::int64_t first,
                           std::byte* out) const {
    const std::size_t value_bytes = size_of(info_.type);
    const auto staging = std::make_unique_for_overwrite<std::byte[]>(
        runs.direct() ? 0 : static_cast<std::size_t>(runs[0].length) * value_bytes);
    Cursor cursor(*this);
    // Once a run is not in the page cache, all that remain are asked for together. The disk then works on many at a
    // time, and the system reads no further ahead on its own.
    bool asked_ahead = end - begin == 1;
    const auto ask_ahead = [&](std::int64_t from) {
        Cursor ahead(*this);
        for (std::int64_t number = from; number < end; ++number) {
            const BoxRuns::Run run = runs[number];
            ahead.for_each_part(first + run.from, run.length,
                                [](const InputFile& file, std::uint64_t offset, std::size_t, std::size_t length) {
                                    file.read_ahead(offset, length);
                                });
        }
        asked_ahead = true;
    };
    for (std::int64_t number = begin; number < end; ++number) {
        BoxRuns::Run run = runs[number];
        std::byte* const place = out + run.to * value_bytes_;
        std::byte* const target = runs.direct() ? place : staging.get();
        cursor.for_each_part(first + run.from, run.length,
                             [&](const InputFile& file, std::uint64_t offset, std::size_t done, std::size_t length) {
                                 const std::span part(target + done, length);
                                 if (!asked_ahead && file.read_if_cached(offset, part)) return;
                                 if (!asked_ahead) ask_ahead(number);
                                 file.read(offset, part);
                             });
        if (runs.direct()) {
            make_native({place, static_cast<std::size_t>(run.length) * value_bytes}, value_bytes, stored_.byte_order);
            continue;
        }
        std::ranges::sort(run.walks, {}, [](const Walk& walk) { return std::pair(walk.to_stride, -walk.count); });
        copy_walks(run.walks, target, place, value_bytes, stored_.byte_order);
    }
}

std::optional<StoredBounds> FileVolume::known_bounds(const VoxelRegion& region) const {
    if (stored_.files.size() > 1) return std::nullopt;
    std::call_once(holes_found_, [&] { filled_ = only_file_->filled_stretches(); });
    const auto start = static_cast<std::int64_t>(stored_.files.front().offset) + first_value(region) * value_bytes_;
    if (touches(filled_, walks_over(region.size, strides_), start, value_bytes_)) return std::nullopt;
    return StoredBounds{};
}

}  // namespace raylume
