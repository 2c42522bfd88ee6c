#include "io/pyramid/cell_bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scene/region_buffer.h"
#include "scene/stored_bounds.h"

namespace raylume {
namespace {

constexpr std::int64_t least_cell_side = 32;
constexpr std::int64_t most_cells = 1 << 18;
constexpr double endless = std::numeric_limits<double>::infinity();

/// A double does not hold every 64-bit integer.
double rounded_towards(long double value, double direction) {
    const auto near = static_cast<double>(value);
    const bool short_of_it = direction < 0 ? near > value : near < value;
    return short_of_it ? std::nextafter(near, direction) : near;
}

}  // namespace

void CellBounds::Cell::include(const Cell& other) {
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
    has_gaps |= other.has_gaps;
    unreadable |= other.unreadable;
}

CellBounds::CellBounds(const Extent& volume_size) : cell_size_{least_cell_side, least_cell_side, least_cell_side} {
    while (voxel_count(counts_ = cells_around({.size = volume_size}, cell_size_).size) > most_cells) {
        for (std::int64_t& side : cell_size_) side *= 2;
    }
    cells_.assign(static_cast<std::size_t>(voxel_count(counts_)), {endless, -endless});
}

std::size_t CellBounds::number_at(const Extent& place) const {
    return static_cast<std::size_t>((place[2] * counts_[1] + place[1]) * counts_[0] + place[0]);
}

void CellBounds::add(const VoxelRegion& region, const Cell& found) {
    const std::scoped_lock lock(mutex_);
    for_each_place(cells_around(region, cell_size_),
                   [&](const Extent& place) { cells_[number_at(place)].include(found); });
}

void CellBounds::add_voxels(const VoxelRegion& region, const std::byte* voxels, VoxelType type) {
    for_each_place(cells_around(region, cell_size_), [&](const Extent& place) {
        const Extent first{place[0] * cell_size_[0], place[1] * cell_size_[1], place[2] * cell_size_[2]};
        const VoxelRegion part = overlap_of(region, {first, cell_size_});
        add_bounds(part, bounds_of(part, region, voxels, type));
    });
}

void CellBounds::add_bounds(const VoxelRegion& region, const StoredBounds& bounds) {
    const StoredBounds tidy = merged(bounds, no_bounds);
    add(region,
        {rounded_towards(tidy.least, -endless), rounded_towards(tidy.greatest, endless), tidy.has_gaps ? 1U : 0U});
}

void CellBounds::add_unreadable(const VoxelRegion& region) { add(region, {endless, -endless, 0, 1}); }

std::optional<StoredBounds> CellBounds::of(const VoxelRegion& region) const {
    Cell all{endless, -endless};
    const std::scoped_lock lock(mutex_);
    for_each_place(cells_around(region, cell_size_),
                   [&](const Extent& place) { all.include(cells_[number_at(place)]); });
    if (all.unreadable != 0) return std::nullopt;
    return StoredBounds{all.least, all.greatest, all.has_gaps != 0};
}

}  // namespace raylume
