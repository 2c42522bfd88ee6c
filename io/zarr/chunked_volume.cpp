#include "io/zarr/chunked_volume.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/bulk/checks.h"
#include "scene/region_buffer.h"

namespace raylume::zarr {
namespace {

std::int64_t dot(const Indices& a, const Indices& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), std::int64_t{0});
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
      grid_strides_(row_major_strides(chunk_grid(store_.layout()))) {
    for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
        if (roles_[axis] > AxisRole::z) continue;
        chunk_size_.at(static_cast<std::size_t>(roles_[axis])) = store_.layout().chunk_shape[axis];
        key_strides_.at(static_cast<std::size_t>(roles_[axis])) = grid_strides_[axis];
    }
    const ChunkCache::Decode decoder = [this](std::int64_t key) { return decode(key); };
    cache_ = kept_bytes ? std::make_unique<ChunkCache>(*kept_bytes, decoder)
                        : std::make_unique<ChunkCache>(decoder, 2 * store_.chunk_bytes());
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

ChunkedVolume::Grid ChunkedVolume::grid_of(const VoxelRegion& region) const {
    const ArrayLayout& layout = store_.layout();
    Grid grid;
    std::int64_t stride = 1;
    for (auto [role, rest] : {std::pair(AxisRole::channel, region.channel), {AxisRole::frame, region.frame}}) {
        for (std::size_t axis = roles_.size(); axis-- > 0;) {
            if (roles_[axis] != role) continue;
            const std::int64_t index = rest % layout.shape[axis];
            const std::int64_t inside = index % layout.chunk_shape[axis];
            grid.first_key += index / layout.chunk_shape[axis] * grid_strides_[axis];
            grid.place += inside * stride;
            stride *= std::min(layout.chunk_shape[axis], layout.shape[axis] - (index - inside));
            rest /= layout.shape[axis];
        }
    }
    return grid;
}

/// Chunks are kept cut to the array and in the volume's order, so they take no more room than the voxels.
ChunkCache::Chunk ChunkedVolume::decode(std::int64_t key) const {
    const ArrayLayout& layout = store_.layout();
    Indices place;
    Indices size;
    for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
        place.push_back(key / grid_strides_[axis]);
        size.push_back(
            std::min(layout.chunk_shape[axis], layout.shape[axis] - place.back() * layout.chunk_shape[axis]));
        key %= grid_strides_[axis];
    }
    ChunkBytes stored = store_.read(place, *cache_);
    if (!stored) return {};

    const std::size_t bytes = static_cast<std::size_t>(checked_product(size)) * size_of(info_.type);
    const Indices strides = volume_strides(size);
    bool as_stored = size == layout.chunk_shape;
    for (std::size_t axis = 0; axis < strides.size(); ++axis) {
        as_stored = as_stored && (size[axis] == 1 || strides[axis] == layout.strides[axis]);
    }
    if (as_stored) return {std::move(stored), bytes};
    ChunkBytes values = cache_->allocate(bytes);
    copy_box(stored.get(), layout.strides, values.get(), strides, size, axis_of_x(roles_), size_of(info_.type));
    return {std::move(values), bytes};
}

void ChunkedVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (voxel_count(region.size) == 0) return;
    const Grid grid = grid_of(region);
    const VoxelRegion chunks = cells_around(region, chunk_size_);
    std::vector<std::int64_t> keys;
    keys.reserve(static_cast<std::size_t>(voxel_count(chunks.size)));
    for_each_place(chunks, [&](const Extent& place) {
        keys.push_back(std::inner_product(place.begin(), place.end(), key_strides_.begin(), grid.first_key));
    });

    const RegionBuffer buffer{region, size_of(info_.type), out.data()};
    cache_->visit(keys, [&](std::int64_t key, const ChunkCache::Chunk& chunk) {
        Extent place{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t count = (info_.size[axis] - 1) / chunk_size_[axis] + 1;
            if (count > 1) place[axis] = key / key_strides_[axis] % count;
        }
        const VoxelRegion held = cell_at(place, chunk_size_, info_.size);
        if (!chunk.values) return buffer.fill(overlap_of(held, region), store_.layout().fill.data());
        const auto before = static_cast<std::size_t>(grid.place * voxel_count(held.size));
        buffer.copy_from(held, chunk.values.get() + before * buffer.voxel_bytes);
    });
}

std::optional<StoredBounds> ChunkedVolume::known_bounds(const VoxelRegion& region) const {
    if (voxel_count(region.size) == 0) return std::nullopt;
    const VoxelRegion in_space = cells_around(region, chunk_size_);
    Block chunks{Indices(roles_.size()), Indices(roles_.size(), 1)};
    std::int64_t key = grid_of(region).first_key;
    for (std::size_t axis = 0; axis < roles_.size(); ++axis) {
        chunks.first[axis] = key / grid_strides_[axis];
        key %= grid_strides_[axis];
        if (roles_[axis] > AxisRole::z) continue;
        chunks.first[axis] = in_space.first.at(static_cast<std::size_t>(roles_[axis]));
        chunks.size[axis] = in_space.size.at(static_cast<std::size_t>(roles_[axis]));
    }
    return store_.known_bounds(chunks);
}

}  // namespace raylume::zarr
