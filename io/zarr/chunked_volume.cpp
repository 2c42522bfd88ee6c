#include "io/zarr/chunked_volume.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/bulk/checks.h"

namespace raylume::zarr {
namespace {

Indices grid_shape(const ArrayLayout& layout) {
    Indices grid;
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
        grid.push_back((layout.shape[axis] - 1) / layout.chunk_shape[axis] + 1);
    }
    return grid;
}

std::int64_t dot(const Indices& a, const Indices& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), std::int64_t{0});
}

/// Steps `index` through a box of `size`, last axis fastest. Returns false after the last.
bool advance(Indices& index, const Indices& size) {
    for (std::size_t axis = index.size(); axis-- > 0;) {
        if (++index[axis] < size[axis]) return true;
        index[axis] = 0;
    }
    return false;
}

/// Copies a box of values. In the target, those along `row_axis` lie side by side.
void copy_box(const std::byte* from, const Indices& from_strides, std::byte* to, const Indices& to_strides,
              Indices size, std::size_t row_axis, std::size_t value_bytes) {
    const std::int64_t row = std::exchange(size[row_axis], 1);
    Indices index(size.size());
    do {
        gather_values(from + static_cast<std::size_t>(dot(index, from_strides)) * value_bytes, from_strides[row_axis],
                      row, value_bytes, to + static_cast<std::size_t>(dot(index, to_strides)) * value_bytes);
    } while (advance(index, size));
}

std::size_t axis_of_x(const std::vector<AxisRole>& roles) {
    return static_cast<std::size_t>(std::ranges::find(roles, AxisRole::x) - roles.begin());
}

}  // namespace

ChunkedVolume::ChunkedVolume(VolumeInfo info, ArrayLayout layout, std::vector<AxisRole> roles,
                             std::optional<std::size_t> kept_bytes)
    : info_(std::move(info)),
      store_(std::move(layout)),
      roles_(std::move(roles)),
      grid_strides_(row_major_strides(grid_shape(store_.layout()))),
      cache_(kept_bytes.value_or(cache_budget()), [this](std::int64_t key) { return decode(key); }) {}

/// Room for every chunk that one frame touches, so that passes over it in any order decode each once.
std::size_t ChunkedVolume::cache_budget() const {
    const ArrayLayout& layout = store_.layout();
    std::uint64_t bytes = size_of(info_.type);
    for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
        const std::int64_t size = layout.shape[axis];
        bytes *= static_cast<std::uint64_t>(roles_[axis] == AxisRole::frame ? std::min(size, layout.chunk_shape[axis])
                                                                            : size);
    }
    while (!fits_in_memory(2 * bytes)) bytes /= 2;
    constexpr std::uint64_t least = std::uint64_t{256} << 20U;  // Threads may be in several small frames at once.
    return std::max(bytes + bytes / 8, least);
}

/// The strides of a box with x fastest, then y, z, channels and frames.
Indices ChunkedVolume::volume_strides(const Indices& size) const {
    Indices strides(size.size());
    std::int64_t stride = 1;
    for (const AxisRole role : {AxisRole::x, AxisRole::y, AxisRole::z, AxisRole::channel, AxisRole::frame}) {
        for (std::size_t axis = size.size(); axis-- > 0;) {
            if (roles_[axis] == role) strides[axis] = std::exchange(stride, stride * size[axis]);
        }
    }
    return strides;
}

ChunkedVolume::Block ChunkedVolume::block_of_region(const VoxelRegion& region) const {
    const Indices& shape = store_.layout().shape;
    std::array first{region.first[0], region.first[1], region.first[2], region.channel, region.frame};
    Block block{Indices(shape.size()), Indices(shape.size())};
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const auto role = static_cast<std::size_t>(roles_[axis]);
        block.first[axis] = first.at(role) % shape[axis];
        block.size[axis] = role < region.size.size() ? region.size.at(role) : 1;
        first.at(role) /= shape[axis];
    }
    return block;
}

/// Without the part that overhangs the array.
ChunkedVolume::Block ChunkedVolume::block_of_chunk(std::int64_t key) const {
    const ArrayLayout& layout = store_.layout();
    Block block;
    for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
        block.first.push_back(key / grid_strides_[axis] * layout.chunk_shape[axis]);
        block.size.push_back(std::min(layout.chunk_shape[axis], layout.shape[axis] - block.first.back()));
        key %= grid_strides_[axis];
    }
    return block;
}

std::vector<std::int64_t> ChunkedVolume::keys_in(const Block& block) const {
    Indices first;
    Indices count;
    for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
        const std::int64_t size = store_.layout().chunk_shape[axis];
        first.push_back(block.first[axis] / size);
        count.push_back((block.first[axis] + block.size[axis] - 1) / size - first.back() + 1);
    }
    std::vector<std::int64_t> keys;
    Indices index(first.size());
    do {
        keys.push_back(dot(first, grid_strides_) + dot(index, grid_strides_));
    } while (advance(index, count));
    return keys;
}

/// Chunks are kept cut to the array and in the volume's order, so they take no more room than the voxels.
ChunkCache::Chunk ChunkedVolume::decode(std::int64_t key) const {
    const ArrayLayout& layout = store_.layout();
    const Block block = block_of_chunk(key);
    Indices place = block.first;
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] /= layout.chunk_shape[axis];
    ChunkBytes stored = store_.read(place);
    if (!stored) return {};

    const std::size_t bytes = static_cast<std::size_t>(checked_product(block.size)) * size_of(info_.type);
    const Indices strides = volume_strides(block.size);
    bool as_stored = block.size == layout.chunk_shape;
    for (std::size_t axis = 0; axis < strides.size(); ++axis) {
        as_stored = as_stored && (block.size[axis] == 1 || strides[axis] == layout.strides[axis]);
    }
    if (as_stored) return {std::move(stored), bytes};
    auto values = std::make_unique_for_overwrite<std::byte[]>(bytes);
    copy_box(stored.get(), layout.strides, values.get(), strides, block.size, axis_of_x(roles_), size_of(info_.type));
    return {std::move(values), bytes};
}

void ChunkedVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    const Block wanted = block_of_region(region);
    const Indices out_strides = volume_strides(wanted.size);
    const std::size_t value_bytes = size_of(info_.type);
    cache_.visit(keys_in(wanted), [&](std::int64_t key, const ChunkCache::Chunk& chunk) {
        const Block block = block_of_chunk(key);
        // With no strides, the one fill value stands for a whole chunk.
        const Indices strides = chunk.values ? volume_strides(block.size) : Indices(roles_.size());
        const std::byte* from = chunk.values ? chunk.values.get() : store_.layout().fill.data();
        std::byte* to = out.data();
        Indices shared;
        for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
            const std::int64_t first = std::max(block.first[axis], wanted.first[axis]);
            shared.push_back(std::min(block.first[axis] + block.size[axis], wanted.first[axis] + wanted.size[axis]) -
                             first);
            from += static_cast<std::size_t>((first - block.first[axis]) * strides[axis]) * value_bytes;
            to += static_cast<std::size_t>((first - wanted.first[axis]) * out_strides[axis]) * value_bytes;
        }
        copy_box(from, strides, to, out_strides, shared, axis_of_x(roles_), value_bytes);
    });
}

}  // namespace raylume::zarr
