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

std::array<VoxelRegion, 2> halves_of(const VoxelRegion& region) {
    const auto [width, height, depth] = region.size;
    std::size_t axis = depth >= height ? 2 : 1;
    if (width > 4 * region.size[axis] || region.size[axis] == 1) axis = 0;
    std::array halves{region, region};
    halves[0].size[axis] /= 2;
    halves[1].first[axis] += halves[0].size[axis];
    halves[1].size[axis] -= halves[0].size[axis];
    return halves;
}

}  // namespace raylume
