#include "io/pyramid/sketch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "io/pyramid/background.h"
#include "scene/error.h"
#include "scene/level_sizes.h"
#include "scene/point_samples.h"

namespace raylume {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t most_samples = 1 << 21;
constexpr auto usual_wait = 50ms;
constexpr auto wait_for_any_slice = 300ms;
constexpr auto last_slice_begins = 1s;
constexpr auto last_slice_ends = 3s;

/// The voxel of a grid of `to` that holds the centre of one in a grid of `from`.
std::int64_t nearest(std::int64_t index, std::int64_t from, std::int64_t to) {
    return (2 * index + 1) * to / (2 * from);
}

}  // namespace

Sketch::Sketch(const VoxelSource& source, std::int64_t channel, std::int64_t frame)
    : source_(source), whole_{{}, source.info().size, channel, frame} {
    do {
        whole_.size = halved_size(source.info(), whole_.size);
    } while (voxel_count(whole_.size) > most_samples);
    slices_.resize(static_cast<std::size_t>(whole_.size[2]));
}

void Sketch::draw(const std::stop_token& stop) {
    // The middle, then the quarters, and so on.
    std::vector<std::size_t> order(slices_.size());
    std::iota(order.begin(), order.end(), 1);
    std::ranges::stable_sort(order, std::greater(), [](std::size_t number) { return std::countr_zero(number); });
    run_in_background(std::ssize(order), [&](std::int64_t i) {
        if (i > 0 && Clock::now() > start_ + last_slice_begins) return;
        draw_slice(static_cast<std::int64_t>(order[static_cast<std::size_t>(i)]) - 1, stop);
    });
    const std::scoped_lock lock(mutex_);
    finished_ = true;
    drawn_.notify_all();
}

void Sketch::draw_slice(std::int64_t z, const std::stop_token& stop) {
    const VolumeInfo& info = source_.info();
    const auto [width, height, depth] = whole_.size;
    std::vector<std::byte> samples(static_cast<std::size_t>(width * height) * size_of(info.type));
    const RegionBuffer out{{{0, 0, z}, {width, height, 1}}, size_of(info.type), samples.data()};
    constexpr int most_failures = 4;
    int failures = 0;
    for (std::int64_t y = 0; y < height && Clock::now() < start_ + last_slice_ends; ++y) {
        if (stop.stop_requested()) throw Cancelled();
        const VoxelRegion row{{0, y, z}, {width, 1, 1}, whole_.channel, whole_.frame};
        VoxelRegion in_source = row;
        in_source.first = {0, nearest(y, height, info.size[1]), nearest(z, depth, info.size[2])};
        in_source.size[0] = info.size[0];
        try {
            if (const auto voxel = only_voxel(source_.known_bounds(in_source), info.type)) {
                out.fill(row, voxel->data());
            } else {
                take_points(source_, whole_.size, row, out);
            }
        } catch (const FileError&) {
            if (++failures == most_failures) return;  // A neighbour stands in for this slice.
        }
    }
    const std::scoped_lock lock(mutex_);
    slices_[static_cast<std::size_t>(z)] = std::move(samples);
    any_drawn_ = true;
    drawn_.notify_all();
}

/// Empty if none is drawn yet.
std::vector<const std::byte*> Sketch::nearest_slices() const {
    std::unique_lock lock(mutex_);
    drawn_.wait_until(lock, start_ + usual_wait, [&] { return finished_; });
    drawn_.wait_until(lock, start_ + wait_for_any_slice, [&] { return finished_ || any_drawn_; });
    std::vector<const std::byte*> nearest_ones;
    std::size_t previous = 0;
    for (std::size_t z = 0; z < slices_.size(); ++z) {
        if (slices_[z].empty()) continue;
        if (!nearest_ones.empty()) nearest_ones.resize((previous + z) / 2 + 1, slices_[previous].data());
        nearest_ones.resize(z + 1, slices_[z].data());
        previous = z;
    }
    if (!nearest_ones.empty()) nearest_ones.resize(slices_.size(), slices_[previous].data());
    return nearest_ones;
}

void Sketch::fill(const Extent& size, const VoxelRegion& part, const RegionBuffer& out) const {
    const std::vector<const std::byte*> slices = nearest_slices();
    if (slices.empty()) return out.fill(part, std::array<std::byte, 8>{}.data());
    const auto sample_at = [&](std::size_t axis, std::int64_t index) {
        return static_cast<std::size_t>(nearest(index, size[axis], whole_.size[axis]));
    };
    std::vector<std::size_t> columns(static_cast<std::size_t>(part.size[0]));
    for (std::size_t x = 0; x < columns.size(); ++x)
        columns[x] = sample_at(0, part.first[0] + static_cast<std::int64_t>(x));
    visit_type(source_.info().type, [&]<typename Voxel>(Voxel) {
        const std::size_t row_bytes = static_cast<std::size_t>(whole_.size[0]) * sizeof(Voxel);
        for_each_place({part.first, {1, part.size[1], part.size[2]}}, [&](const Extent& first) {
            const std::byte* const from = slices[sample_at(2, first[2])] + sample_at(1, first[1]) * row_bytes;
            std::byte* const to = out.at(first);
            for (std::size_t x = 0; x < columns.size(); ++x)
                std::memcpy(to + x * sizeof(Voxel), from + columns[x] * sizeof(Voxel), sizeof(Voxel));
        });
    });
}

}  // namespace raylume
