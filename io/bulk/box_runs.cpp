#include "io/bulk/box_runs.h"

#include <algorithm>

namespace raylume {
namespace {

/// Reading through a gap of less than a page is cheaper than another call, and takes nothing more from the disk.
constexpr std::int64_t longest_gap_bytes = 4096;
constexpr std::int64_t staging_bytes = 1 << 18U;
constexpr std::int64_t longest_direct_bytes = 8 << 20U;

}  // namespace

BoxWalks walks_over(const Extent& size, const Extent& strides) {
    BoxWalks all{{{size[0], strides[0], 1}, {size[1], strides[1], size[0]}, {size[2], strides[2], size[0] * size[1]}}};
    std::ranges::sort(all, {}, &Walk::from_stride);
    BoxWalks walks{{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}};
    std::size_t used = 0;
    for (const Walk& walk : all) {
        if (walk.count == 1) continue;
        Walk& last = walks.at(used == 0 ? 0 : used - 1);
        if (used > 0 && walk.from_stride == last.count * last.from_stride &&
            walk.to_stride == last.count * last.to_stride) {
            last.count *= walk.count;
        } else {
            walks.at(used++) = walk;
        }
    }
    return walks;
}

std::int64_t span_of(std::span<const Walk> walks) {
    std::int64_t span = 1;
    for (const Walk& walk : walks) span += (walk.count - 1) * walk.from_stride;
    return span;
}

BoxRuns::BoxRuns(const BoxWalks& walks, std::int64_t value_bytes) : walks_(walks) {
    std::int64_t span = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Walk& walk = walks_.at(axis);
        if ((walk.from_stride - span) * value_bytes > longest_gap_bytes) break;
        steps_.at(axis) = std::min((staging_bytes / value_bytes - span) / walk.from_stride + 1, walk.count);
        if (steps_.at(axis) < walk.count) break;
        span += (walk.count - 1) * walk.from_stride;
    }
    direct_ = walks_[0].from_stride == 1 && walks_[0].to_stride == 1 && steps_[1] == 1 && steps_[2] == 1;
    if (direct_) steps_[0] = std::min(walks_[0].count, longest_direct_bytes / value_bytes);
    for (std::size_t axis = 0; axis < 3; ++axis) runs_.at(axis) = (walks_.at(axis).count - 1) / steps_.at(axis) + 1;
}

BoxRuns::Run BoxRuns::operator[](std::int64_t number) const {
    Run run{.walks = walks_};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Walk& walk = run.walks[axis];
        const std::int64_t first = number % runs_[axis] * steps_[axis];
        number /= runs_[axis];
        walk.count = std::min(steps_[axis], walk.count - first);
        run.from += first * walk.from_stride;
        run.to += first * walk.to_stride;
    }
    run.length = span_of(run.walks);
    return run;
}

}  // namespace raylume
