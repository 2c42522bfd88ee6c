#include "scene/statistics.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "scene/large_volume.h"

namespace raylume {
namespace {

/// Holds every 64-bit integer, and the difference of any two doubles.
using Wide = long double;

constexpr std::int64_t summed_slab_voxels = 1 << 18;
constexpr Extent tile_size{256, 64, 64};
constexpr std::int64_t most_voxels_in_any_order = 1 << 26;
constexpr std::int64_t longest_run = 1 << 12;  // Keeps a run's integer sums from overflowing.

/// Sums over finite stored values. They count from the lowest value, so that a large offset costs no precision.
struct Sums {
    std::int64_t count = 0;
    Wide low = 0;
    Wide high = 0;
    Wide weight = 0;               ///< Of value - low.
    std::array<Wide, 3> moment{};  ///< Of (value - low) * index.
    std::array<Wide, 3> index{};

    /// Makes `weight` and `moment` count from another value.
    void count_from(Wide base) {
        weight += (low - base) * static_cast<Wide>(count);
        for (std::size_t axis = 0; axis < 3; ++axis) moment.at(axis) += (low - base) * index.at(axis);
        low = base;
    }

    void add(Sums other) {
        if (count == 0) std::swap(*this, other);
        if (other.count == 0) return;
        count_from(std::min(low, other.low));
        other.count_from(low);
        high = std::max(high, other.high);
        count += other.count;
        weight += other.weight;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            moment.at(axis) += other.moment.at(axis);
            index.at(axis) += other.index.at(axis);
        }
    }
};

/// Sums voxels that lie side by side along x, starting at `first`.
template <typename Voxel>
Sums sum_run(std::span<const Voxel> run, const Extent& first) {
    using Value = std::conditional_t<std::is_same_v<Voxel, Half>, float, Voxel>;
    using Narrow = std::conditional_t<std::is_integral_v<Value>, std::int64_t, double>;
    using Sum = std::conditional_t<sizeof(Value) == 8, Wide, Narrow>;

    Value low = std::numeric_limits<Value>::max();
    Value high = std::numeric_limits<Value>::lowest();
    for (const Voxel voxel : run) {
        const auto value = static_cast<Value>(voxel);
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
    }

    std::int64_t count = 0;
    std::int64_t x_sum = 0;
    Sum weight = 0;
    Sum x_moment = 0;
    for (std::int64_t x = 0; x < std::ssize(run); ++x) {
        const auto value = static_cast<Value>(run[static_cast<std::size_t>(x)]);
        if (!std::isfinite(value)) continue;
        const Sum above = static_cast<Sum>(value) - static_cast<Sum>(low);
        ++count;
        x_sum += x;
        weight += above;
        x_moment += above * static_cast<Sum>(x);
    }

    Sums sums{count, static_cast<Wide>(low), static_cast<Wide>(high), static_cast<Wide>(weight)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        sums.moment.at(axis) = sums.weight * static_cast<Wide>(first.at(axis));
        sums.index.at(axis) = static_cast<Wide>(count) * static_cast<Wide>(first.at(axis));
    }
    sums.moment[0] += static_cast<Wide>(x_moment);
    sums.index[0] += static_cast<Wide>(x_sum);
    return sums;
}

template <typename Voxel>
Sums sum_slab(const VoxelSource& voxels, const VoxelRegion& slab) {
    const auto count = static_cast<std::size_t>(voxel_count(slab.size));
    const auto buffer = std::make_unique_for_overwrite<Voxel[]>(count);
    voxels.read(slab, std::as_writable_bytes(std::span(buffer.get(), count)));

    Sums sums;
    const auto [width, height, depth] = slab.size;
    for (std::int64_t row = 0; row < height * depth; ++row) {
        for (std::int64_t x = 0; x < width; x += longest_run) {
            const auto length = static_cast<std::size_t>(std::min(longest_run, width - x));
            sums.add(sum_run<Voxel>({buffer.get() + row * width + x, length},
                                    {slab.first[0] + x, slab.first[1] + row % height, slab.first[2] + row / height}));
        }
    }
    return sums;
}

Sums sum_constant(Wide value, const VoxelRegion& region) {
    if (!std::isfinite(value)) return {};
    Sums sums{voxel_count(region.size), value, value};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Wide middle = static_cast<Wide>(region.first.at(axis)) + static_cast<Wide>(region.size.at(axis) - 1) / 2;
        sums.index.at(axis) = static_cast<Wide>(sums.count) * middle;
    }
    return sums;
}

/// True if only a part of the chunks may stay decoded. One layer of them is then finished before the next.
bool goes_in_tiles(const VolumeInfo& info) {
    return decodes_in_chunks(info) && voxel_count(info.size) > most_voxels_in_any_order;
}

/// Nothing for a region that is to be read at once.
std::optional<std::size_t> axis_to_halve(const Extent& size, bool in_tiles) {
    if (!in_tiles) {
        if (voxel_count(size) <= summed_slab_voxels) return std::nullopt;
        return size[2] > 1 ? 2 : size[1] > 1 ? 1 : 0;
    }
    if (size[2] > tile_size[2]) return 2;
    if (size[0] > tile_size[0] && size[0] >= size[1]) return 0;
    if (size[1] > tile_size[1]) return 1;
    return std::nullopt;
}

Sums sum_region(const VoxelSource& voxels, const VoxelRegion& region, Progress& progress) {
    const bool in_tiles = goes_in_tiles(voxels.info());
    const std::optional<Wide> constant = known_constant(voxels, region);
    const std::optional<std::size_t> axis = axis_to_halve(region.size, in_tiles);
    if (constant || !axis) {
        const auto sum_as = [&](auto zero) { return sum_slab<decltype(zero)>(voxels, region); };
        const Sums sums = constant ? sum_constant(*constant, region) : visit_type(voxels.info().type, sum_as);
        progress.advance(static_cast<std::uint64_t>(voxel_count(region.size)));
        return sums;
    }
    const std::array<VoxelBlock, 2> halves = aligned_halves({region.first, region.size}, *axis);
    std::array<Sums, 2> sums;
    const auto sum_half = [&](std::size_t i) {
        sums.at(i) =
            sum_region(voxels, {halves.at(i).first, halves.at(i).size, region.channel, region.frame}, progress);
    };
    if (in_tiles && *axis == 2) {
        sum_half(0);
        sum_half(1);
    } else {
        tbb::parallel_invoke([&] { sum_half(0); }, [&] { sum_half(1); });
    }
    sums[0].add(sums[1]);
    return sums[0];
}

/// Sums the grids in [first, end), which are numbered channel fastest, then frame.
Sums sum_grids(const VoxelSource& voxels, std::int64_t first, std::int64_t end, Progress& progress) {
    const VolumeInfo& info = voxels.info();
    const auto together = static_cast<std::size_t>(goes_in_tiles(info) ? end : 1);
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<std::int64_t>(first, end, together), Sums{},
        [&](const tbb::blocked_range<std::int64_t>& range, Sums sums) {
            for (std::int64_t i = range.begin(); i < range.end(); ++i) {
                sums.add(sum_region(voxels, {{}, info.size, i % info.channels, i / info.channels}, progress));
            }
            return sums;
        },
        [](Sums left, const Sums& right) {
            left.add(right);
            return left;
        });
}

}  // namespace

VolumeStatistics exact_statistics(const VoxelSource& voxels, Progress& progress) {
    const VolumeInfo& info = voxels.info();
    const std::int64_t grids = info.channels * info.frames;
    progress.begin("Measuring the voxels", static_cast<std::uint64_t>(voxel_count(info.size) * grids));
    Sums first = sum_grids(voxels, 0, 1, progress);
    Sums all = sum_grids(voxels, 1, grids, progress);
    all.add(first);

    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    VolumeStatistics statistics{all.count, none, none, none, info.bounds(0).centre()};
    if (all.count == 0) return statistics;

    const auto value_of = [&](Wide stored) { return static_cast<double>(info.slope * stored + info.intercept); };
    const bool reversed = info.slope < 0;
    statistics.min = value_of(reversed ? all.high : all.low);
    statistics.max = value_of(reversed ? all.low : all.high);
    statistics.mean = value_of(all.low + all.weight / static_cast<Wide>(all.count));

    first.count_from(reversed ? all.high : all.low);
    if (first.weight != 0) {
        const auto index = [&](std::size_t axis) { return static_cast<double>(first.moment.at(axis) / first.weight); };
        statistics.centroid = info.index_to_world * glm::dvec4(index(0), index(1), index(2), 1);
    }
    return statistics;
}

}  // namespace raylume
