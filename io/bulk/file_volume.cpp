#include "io/bulk/file_volume.h"

#include <algorithm>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"

namespace raylume {

FileVolume::FileVolume(VolumeInfo info, StoredVoxels stored)
    : info_(std::move(info)),
      stored_(std::move(stored)),
      value_bytes_(static_cast<std::int64_t>(size_of(info_.type))),
      bytes_per_file_(checked_byte_count(info_) / stored_.files.size()) {
    // An axis of one voxel gets the stride that keeps the array contiguous.
    std::int64_t contiguous = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t size = info_.size.at(axis);
        strides_.at(axis) = size > 1 ? stored_offset(stored_.order, static_cast<AxisRole>(axis), 1) : contiguous;
        contiguous = strides_.at(axis) * size;
    }
    if (stored_.files.size() == 1) only_file_.emplace(stored_.files.front().path);
}

void FileVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    const auto [width, height, depth] = region.size;
    if (voxel_count(region.size) == 0) return;
    std::int64_t first = stored_offset(stored_.order, AxisRole::channel, region.channel) +
                         stored_offset(stored_.order, AxisRole::frame, region.frame);
    for (std::size_t axis = 0; axis < 3; ++axis) first += region.first.at(axis) * strides_.at(axis);

    // Where whole slices follow each other, they are one run of rows.
    const bool one_run = strides_[2] == height * strides_[1];
    const std::int64_t rows = one_run ? height * depth : height;
    std::vector<std::byte> staging;
    for (std::int64_t z = 0; z < (one_run ? 1 : depth); ++z) {
        read_rows(first + z * strides_[2], width, rows, out.data() + z * rows * width * value_bytes_, staging);
    }
    make_native(out.first(static_cast<std::size_t>(voxel_count(region.size) * value_bytes_)), size_of(info_.type),
                stored_.byte_order);
}

void FileVolume::read_rows(std::int64_t first, std::int64_t width, std::int64_t rows, std::byte* out,
                           std::vector<std::byte>& staging) const {
    const std::int64_t value_stride = strides_[0];
    const std::int64_t row_stride = strides_[1];
    if (value_stride == 1 && row_stride == width) return read_values(first, width * rows, out);

    // Reading through a short gap is cheaper than another call to the system.
    constexpr std::int64_t longest_gap = 4096;
    constexpr std::int64_t staging_bytes = 1 << 18U;
    const std::int64_t row_span = (width - 1) * value_stride + 1;
    const bool sparse = (row_stride - row_span) * value_bytes_ > longest_gap;
    const std::int64_t batch = sparse ? 1 : std::max<std::int64_t>(staging_bytes / (row_stride * value_bytes_), 1);
    for (std::int64_t y = 0; y < rows; y += batch) {
        const std::int64_t count = std::min(batch, rows - y);
        const std::int64_t span = (count - 1) * row_stride + row_span;
        staging.resize(std::max(staging.size(), static_cast<std::size_t>(span * value_bytes_)));
        read_values(first + y * row_stride, span, staging.data());
        for (std::int64_t row = 0; row < count; ++row, out += width * value_bytes_) {
            gather_values(staging.data() + row * row_stride * value_bytes_, value_stride, width, size_of(info_.type),
                          out);
        }
    }
}

void FileVolume::read_values(std::int64_t first, std::int64_t count, std::byte* out) const {
    auto at = static_cast<std::uint64_t>(first * value_bytes_);
    std::span<std::byte> left(out, static_cast<std::size_t>(count * value_bytes_));
    if (only_file_) return only_file_->read(stored_.files.front().offset + at, left);
    while (!left.empty()) {
        const DataFile& file = stored_.files.at(at / bytes_per_file_);
        const std::uint64_t within = at % bytes_per_file_;
        const std::size_t length = std::min<std::uint64_t>(left.size(), bytes_per_file_ - within);
        InputFile(file.path).read(file.offset + within, left.first(length));
        at += length;
        left = left.subspan(length);
    }
}

}  // namespace raylume
