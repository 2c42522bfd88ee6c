#include "io/bulk/storage_order.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"

namespace raylume {
namespace {

template <std::size_t bytes>
void gather(const std::byte* from, std::int64_t stride, std::int64_t count, std::byte* to) {
    const std::size_t step = static_cast<std::size_t>(stride) * bytes;
    for (std::int64_t i = 0; i < count; ++i, from += step, to += bytes) std::memcpy(to, from, bytes);
}

std::vector<Walk> walks_into(const VolumeInfo& info, const StorageOrder& order) {
    const std::int64_t grid = voxel_count(info.size);
    std::array<std::int64_t, 5> to_strides{1, info.size[0], info.size[0] * info.size[1], grid, grid * info.channels};
    std::vector<Walk> walks;
    std::int64_t from_stride = 1;
    for (const StoredAxis& axis : order) {
        std::int64_t& to_stride = to_strides.at(static_cast<std::size_t>(axis.role));
        if (axis.size > 1) walks.push_back({axis.size, from_stride, to_stride});
        from_stride *= axis.size;
        to_stride *= axis.size;
    }
    if (walks.empty()) walks.push_back({1, 1, 1});
    return walks;
}

}  // namespace

StorageOrder planar_order(const VolumeInfo& info) {
    using enum AxisRole;
    return {{x, info.size[0]}, {y, info.size[1]}, {z, info.size[2]}, {channel, info.channels}, {frame, info.frames}};
}

StorageOrder interleaved_order(const VolumeInfo& info) {
    StorageOrder order = planar_order(info);
    std::rotate(order.begin(), order.begin() + 3, order.begin() + 4);
    return order;
}

void set_sizes(VolumeInfo& info, const StorageOrder& order) {
    std::array<std::int64_t, 5> sizes{1, 1, 1, 1, 1};
    for (const StoredAxis& axis : order) {
        std::int64_t& size = sizes.at(static_cast<std::size_t>(axis.role));
        size = checked_product(std::array{size, axis.size});
    }
    info.size = {sizes[0], sizes[1], sizes[2]};
    info.channels = sizes[3];
    info.frames = sizes[4];
    checked_byte_count(info);
}

bool is_planar(const StorageOrder& order) {
    StorageOrder long_axes = order;
    std::erase_if(long_axes, [](const StoredAxis& axis) { return axis.size == 1; });
    return std::ranges::is_sorted(long_axes, {}, &StoredAxis::role);
}

std::int64_t stored_offset(const StorageOrder& order, AxisRole role, std::int64_t index) {
    std::int64_t offset = 0;
    std::int64_t stride = 1;
    for (const StoredAxis& axis : order) {
        if (axis.role == role) {
            offset += index % axis.size * stride;
            index /= axis.size;
        }
        stride *= axis.size;
    }
    return offset;
}

void gather_values(const std::byte* from, std::int64_t stride, std::int64_t count, std::size_t value_bytes,
                   std::byte* to) {
    if (stride == 1) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * value_bytes);
        return;
    }
    if (value_bytes == 1) gather<1>(from, stride, count, to);
    if (value_bytes == 2) gather<2>(from, stride, count, to);
    if (value_bytes == 4) gather<4>(from, stride, count, to);
    if (value_bytes == 8) gather<8>(from, stride, count, to);
}

void copy_walks(std::span<const Walk> walks, const std::byte* from, std::byte* to, std::size_t value_bytes,
                std::endian order) {
    const Walk& walk = walks.back();
    if (walks.size() == 1) {
        gather_values(from, walk.from_stride, walk.count, value_bytes, to);
        return make_native({to, static_cast<std::size_t>(walk.count) * value_bytes}, value_bytes, order);
    }
    const auto bytes = static_cast<std::int64_t>(value_bytes);
    for (std::int64_t i = 0; i < walk.count; ++i) {
        copy_walks(walks.first(walks.size() - 1), from + i * walk.from_stride * bytes, to + i * walk.to_stride * bytes,
                   value_bytes, order);
    }
}

void scatter_values(const StorageOrder& order, std::int64_t first, std::span<const std::byte> values,
                    MemoryVolume& volume) {
    const std::size_t value_bytes = size_of(volume.info().type);
    const std::vector<Walk> walks = walks_into(volume.info(), order);
    while (!values.empty()) {
        // The largest box at the front of the run: some whole axes, and a part of the next.
        const auto left = static_cast<std::int64_t>(values.size() / value_bytes);
        std::vector<Walk> box;
        std::int64_t taken = 1;
        std::int64_t to = 0;
        for (const Walk& walk : walks) {
            const std::int64_t index = first / walk.from_stride % walk.count;
            to += index * walk.to_stride;
            if (taken != walk.from_stride) continue;
            box.push_back({std::min(walk.count - index, left / taken), walk.from_stride, walk.to_stride});
            taken *= box.back().count;
        }
        if (const auto row = std::ranges::find(box, 1, &Walk::to_stride); row != box.end()) {
            std::rotate(box.begin(), row, row + 1);
        } else {
            box.insert(box.begin(), {1, 1, 1});
        }
        copy_walks(box, values.data(), volume.bytes().data() + static_cast<std::size_t>(to) * value_bytes, value_bytes);
        first += taken;
        values = values.subspan(static_cast<std::size_t>(taken) * value_bytes);
    }
}

}  // namespace raylume
