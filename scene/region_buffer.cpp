#include "scene/region_buffer.h"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <limits>

namespace raylume {

void RegionBuffer::fill(const VoxelRegion& part, const std::byte* voxel) const {
    if (voxel_count(part.size) == 0) return;
    const std::size_t row_bytes = static_cast<std::size_t>(part.size[0]) * voxel_bytes;
    std::byte* const first = at(part.first);
    std::memcpy(first, voxel, voxel_bytes);
    for (std::size_t done = voxel_bytes; done < row_bytes; done *= 2) {
        std::memcpy(first + done, first, std::min(done, row_bytes - done));
    }
    for (std::int64_t z = 0; z < part.size[2]; ++z) {
        for (std::int64_t y = z == 0 ? 1 : 0; y < part.size[1]; ++y) {
            std::memcpy(at({part.first[0], part.first[1] + y, part.first[2] + z}), first, row_bytes);
        }
    }
}

void RegionBuffer::copy_from(const VoxelRegion& other, const std::byte* voxels) const {
    const VoxelRegion part = overlap_of(region, other);
    if (voxel_count(part.size) == 0) return;
    const auto bytes_of = [&](std::int64_t count) { return static_cast<std::size_t>(count) * voxel_bytes; };
    const std::size_t length = bytes_of(part.size[0]);
    const std::size_t from_step = bytes_of(other.size[0]);
    const std::size_t to_step = bytes_of(region.size[0]);
    for (std::int64_t z = part.first[2]; z < part.first[2] + part.size[2]; ++z) {
        const std::int64_t row = (z - other.first[2]) * other.size[1] + part.first[1] - other.first[1];
        const std::byte* const from = voxels + bytes_of(row * other.size[0] + part.first[0] - other.first[0]);
        std::byte* const to = at({part.first[0], part.first[1], z});
        const auto rows = static_cast<std::size_t>(part.size[1]);
        if (length == from_step && length == to_step) {
            std::memcpy(to, from, rows * length);
        } else {
            for (std::size_t y = 0; y < rows; ++y) std::memcpy(to + y * to_step, from + y * from_step, length);
        }
    }
}

VoxelRegion overlap_of(const VoxelRegion& a, const VoxelRegion& b) {
    VoxelRegion overlap = a;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t end = std::min(a.first[axis] + a.size[axis], b.first[axis] + b.size[axis]);
        overlap.first[axis] = std::max(a.first[axis], b.first[axis]);
        overlap.size[axis] = std::max<std::int64_t>(end - overlap.first[axis], 0);
    }
    return overlap;
}

VoxelRegion cells_around(const VoxelRegion& region, const Extent& cell) {
    VoxelRegion cells = region;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        cells.first[axis] = region.first[axis] / cell[axis];
        cells.size[axis] = (region.first[axis] + region.size[axis] - 1) / cell[axis] - cells.first[axis] + 1;
    }
    return cells;
}

VoxelRegion cell_at(const Extent& place, const Extent& cell, const Extent& size) {
    VoxelRegion region;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        region.first[axis] = place[axis] * cell[axis];
        region.size[axis] = std::min(cell[axis], size[axis] - region.first[axis]);
    }
    return region;
}

std::optional<std::array<std::byte, 8>> only_voxel(const std::optional<StoredBounds>& bounds, VoxelType type) {
    if (!bounds) return std::nullopt;
    const bool only_gaps = bounds->least > bounds->greatest && !is_integer(type);
    if (!only_gaps && (bounds->least != bounds->greatest || bounds->has_gaps)) return std::nullopt;
    const long double value = only_gaps ? std::numeric_limits<long double>::quiet_NaN() : bounds->least;
    std::array<std::byte, 8> bytes{};
    visit_type(type, [&]<typename Voxel>(Voxel voxel) {
        if constexpr (std::is_same_v<Voxel, Half>) {
            voxel = Half{glm::packHalf1x16(static_cast<float>(value))};
        } else {
            voxel = static_cast<Voxel>(value);
        }
        std::memcpy(bytes.data(), &voxel, sizeof voxel);
    });
    return bytes;
}

std::array<VoxelRegion, 2> halves_of(const VoxelRegion& region, std::int64_t row_favour) {
    const auto [width, height, depth] = region.size;
    std::size_t axis = depth >= height ? 2 : 1;
    if (width > row_favour * region.size[axis] || region.size[axis] == 1) axis = 0;
    std::array halves{region, region};
    halves[0].size[axis] /= 2;
    halves[1].first[axis] += halves[0].size[axis];
    halves[1].size[axis] -= halves[0].size[axis];
    return halves;
}

}  // namespace raylume
