#include "render/cpu/cell_ranges.h"

#include "render/cpu/cell_filter.h"

namespace raylume::cpu {
namespace {

/// Takes the extreme of each CELL_VOXELS columns.
template <typename Key, typename Pick>
void reduce_columns(std::vector<Key>& columns, std::int64_t width, Key* cells, Pick pick) {
    std::fill(columns.begin() + width, columns.end(), columns[width - 1]);
    const Key* column = columns.data();
    for (Key& cell : std::span(cells, columns.size() / CELL_VOXELS)) {
        cell = column[0];
        for (int i = 1; i < CELL_VOXELS; ++i) cell = pick(cell, column[i]);
        column += CELL_VOXELS;
    }
}

template <typename Key, typename Pick>
void widen(Key* grid, const Extent& cells, Pick pick) {
    for (int axis = 0; axis < 3; ++axis) {
        filter_cells(grid, cells, axis, 1,
                     [pick](Key cell, Key behind, Key ahead, int) { return pick(cell, pick(behind, ahead)); });
    }
}

constexpr auto lesser = [](auto a, auto b) { return a < b ? a : b; };
constexpr auto greater = [](auto a, auto b) { return a > b ? a : b; };

/// Folds the rows that one slice has in a row of cells into each column's least and greatest.
template <typename Texel, typename Key>
void include_rows(const VoxelGrid& voxels, std::int64_t cell_y, std::int64_t z, Key* __restrict least,
                  Key* __restrict greatest) {
    const auto [width, height, depth] = voxels.size();
    std::array<const Texel*, CELL_VOXELS> rows{};
    for (int i = 0; i < CELL_VOXELS; ++i) {
        rows[i] = voxels.row<Texel>(std::min(cell_y * CELL_VOXELS + i, height - 1), std::min(z, depth - 1));
    }
    for (std::int64_t x = 0; x < width; ++x) {
        Key low = least[x];
        Key high = greatest[x];
        for (const Texel* row : rows) {
            low = lesser(low, key_of(row[x]));
            high = greater(high, key_of(row[x]));
        }
        least[x] = low;
        greatest[x] = high;
    }
}

template <typename Texel, typename Key>
void find_ranges(const VoxelGrid& voxels, const Extent& cells, Key* least, Key* greatest) {
    using Rows = tbb::blocked_range<std::int64_t>;
    tbb::parallel_for(Rows(0, cells[1] * cells[2]), [&](const Rows& rows) {
        const auto columns = static_cast<std::size_t>(cells[0] * CELL_VOXELS);
        std::vector<Key> low;
        std::vector<Key> high;
        for (std::int64_t row = rows.begin(); row < rows.end(); ++row) {
            low.assign(columns, std::numeric_limits<Key>::max());
            high.assign(columns, std::numeric_limits<Key>::min());
            for (int i = 0; i < CELL_VOXELS; ++i) {
                include_rows<Texel>(voxels, row % cells[1], row / cells[1] * CELL_VOXELS + i, low.data(), high.data());
            }
            reduce_columns(low, voxels.size()[0], least + row * cells[0], lesser);
            reduce_columns(high, voxels.size()[0], greatest + row * cells[0], greater);
        }
    });
    widen(least, cells, lesser);
    widen(greatest, cells, greater);
}

}  // namespace

CellRanges::CellRanges(const VoxelGrid& voxels, const Extent& cells)
    : format_(voxels.format()),
      count_(voxel_count(cells)),
      bytes_(2 * static_cast<std::size_t>(count_) *
             visit_format(format_, [](auto texel) { return sizeof key_of(texel); })),
      keys_(std::make_unique_for_overwrite<std::byte[]>(bytes_)) {
    visit_format(format_, [&]<typename Texel>(Texel) {
        auto* keys = reinterpret_cast<KeyOf<Texel>*>(keys_.get());
        find_ranges<Texel>(voxels, cells, keys, keys + count_);
    });
}

}  // namespace raylume::cpu
