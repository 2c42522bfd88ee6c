#pragma once
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "scene/volume.h"

namespace raylume::cpu {

/// Replaces each cell of a grid with `cell = combine(cell, behind, ahead, apart)`, for `apart` from 1 to `reach`, where
/// `behind` and `ahead` are the old values that far along the axis, clamped at the edges. It works in place, a plane at
/// a time, in flat loops that the compiler turns into vectors.
template <typename Cell, typename Combine>
void filter_cells(Cell* grid, const Extent& cells, int axis, int reach, Combine combine) {
    const std::int64_t width = cells[0];
    const std::int64_t rows = axis == 2 ? cells[2] : cells[1];
    const std::int64_t planes = axis == 2 ? cells[1] : cells[2];
    const std::int64_t row_pitch = axis == 2 ? width * cells[1] : width;
    const std::int64_t plane_pitch = axis == 2 ? width : width * cells[1];
    const std::int64_t side = axis == 0 ? reach : 0;
    const std::int64_t extra_rows = reach - side;
    const std::int64_t padded_width = side + width + side;
    const std::int64_t neighbour = axis == 0 ? 1 : padded_width;
    const std::int64_t count = rows * padded_width - 2 * side;

    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, planes), [&](const tbb::blocked_range<std::int64_t>& some) {
        std::vector<Cell> padded(static_cast<std::size_t>((rows + 2 * extra_rows) * padded_width));
        std::vector<Cell> filtered;
        const Cell* const old = padded.data() + reach * neighbour;
        for (std::int64_t plane = some.begin(); plane < some.end(); ++plane) {
            Cell* const first = grid + plane * plane_pitch;
            Cell* to = padded.data();
            for (std::int64_t row = -extra_rows; row < rows + extra_rows; ++row) {
                const Cell* from = first + std::clamp<std::int64_t>(row, 0, rows - 1) * row_pitch;
                to = std::fill_n(to, side, from[0]);
                to = std::copy_n(from, width, to);
                to = std::fill_n(to, side, from[width - 1]);
            }
            filtered.assign(old, old + count);
            for (int apart = 1; apart <= reach; ++apart) {
                const Cell* behind = old - apart * neighbour;
                const Cell* ahead = old + apart * neighbour;
                for (Cell& cell : filtered) cell = combine(cell, *behind++, *ahead++, apart);
            }
            for (std::int64_t row = 0; row < rows; ++row) {
                std::copy_n(filtered.data() + row * padded_width, width, first + row * row_pitch);
            }
        }
    });
}

}  // namespace raylume::cpu
