#include "scene/statistics.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

namespace raylume {
namespace {

/// Holds every 64-bit integer, and the difference of any two doubles.
using Wide = long double;

constexpr std::int64_t slab_voxels = 1 << 18;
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
                                    {x, slab.first[1] + row % height, slab.first[2] + row / height}));
        }
    }
    return sums;
}

/// Sums the grids in [first, end), which are numbered channel fastest, then frame.
Sums sum_grids(const VoxelSource& voxels, std::int64_t first, std::int64_t end, Progress& progress) {
    const VolumeInfo& info = voxels.info();
    const std::vector<VoxelRegion> slabs = split_into_slabs({{}, info.size}, slab_voxels);
    const std::int64_t per_grid = std::ssize(slabs);
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<std::int64_t>(first * per_grid, end * per_grid), Sums{},
        [&](const tbb::blocked_range<std::int64_t>& range, Sums sums) {
            for (std::int64_t i = range.begin(); i < range.end(); ++i) {
                VoxelRegion slab = slabs[static_cast<std::size_t>(i % per_grid)];
                slab.channel = i / per_grid % info.channels;
                slab.frame = i / per_grid / info.channels;
                sums.add(visit_type(info.type, [&](auto zero) { return sum_slab<decltype(zero)>(voxels, slab); }));
                progress.advance(static_cast<std::uint64_t>(voxel_count(slab.size)));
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
