#include "scene/large_volume.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <glm/matrix.hpp>
#include <limits>
#include <random>

#include "scene/error.h"

namespace raylume {

bool is_large(const VolumeInfo& info) { return voxel_count(info.size) > std::int64_t{1} << 30U; }

bool decodes_in_chunks(const VolumeInfo& info) {
    return info.format == "zarr" || info.format == "tiff" || info.format == "png" || info.format == "dicom";
}

std::array<VoxelBlock, 2> aligned_halves(const VoxelBlock& block, std::size_t axis) {
    const auto cut = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(block.size[axis] - 1)));
    std::array halves{block, block};
    halves[0].size[axis] = cut;
    halves[1].first[axis] += cut;
    halves[1].size[axis] -= cut;
    return halves;
}

std::optional<long double> known_constant(const VoxelSource& voxels, const VoxelRegion& region) {
    const std::optional<StoredBounds> bounds = voxels.known_bounds(region);
    if (!bounds) return std::nullopt;
    if (bounds->least > bounds->greatest) return std::numeric_limits<long double>::quiet_NaN();
    return bounds->least == bounds->greatest && !bounds->has_gaps ? std::optional(bounds->least) : std::nullopt;
}

Levels finished_levels_of(const std::shared_ptr<const VoxelSource>& volume) {
    Levels levels = own_levels_of(volume);
    const auto is_unfinished = [](const auto& level) { return level->share_built() < 1; };
    levels.erase(std::remove_if(levels.begin() + 1, levels.end(), is_unfinished), levels.end());
    return levels;
}

glm::dmat4 index_to_index(const VolumeInfo& from, const VolumeInfo& to) {
    const glm::dmat3 to_index = glm::inverse(glm::dmat3(to.index_to_world));
    glm::dmat4 map(to_index * glm::dmat3(from.index_to_world));
    map[3] = glm::dvec4(to_index * glm::dvec3(from.index_to_world[3] - to.index_to_world[3]), 1);
    return map;
}

std::vector<VoxelRegion> spread_probes(const VoxelRegion& whole, std::int64_t length, std::int64_t stride) {
    const auto [width, height, depth] = whole.size;
    const std::int64_t per_row = (width + length - 1) / length;
    const std::int64_t places = per_row * height * depth;
    std::mt19937_64 random;
    std::vector<VoxelRegion> probes;
    for (std::int64_t part = 0; part < places; part += stride) {
        const auto choices = static_cast<std::uint64_t>(std::min(stride, places - part));
        const std::int64_t place = part + static_cast<std::int64_t>(random() % choices);
        const std::int64_t x = place % per_row * length;
        const std::int64_t row = place / per_row;
        probes.push_back(
            {{x, row % height, row / height}, {std::min(length, width - x), 1, 1}, whole.channel, whole.frame});
    }
    return probes;
}

std::exception_ptr for_each_readable(std::size_t count, const std::function<void(std::size_t)>& read,
                                     Progress& progress) {
    std::atomic<std::size_t> failures = 0;
    std::exception_ptr all_failed;
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        try {
            read(i);
        } catch (const FileError&) {
            if (++failures == count) all_failed = std::current_exception();
        }
        progress.advance(1);
    });
    return all_failed;
}

}  // namespace raylume
