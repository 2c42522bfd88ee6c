#include "io/pyramid/built_pyramid.h"

#include <algorithm>
#include <set>

#include "scene/halved_rows.h"
#include "scene/halved_volume.h"
#include "scene/level_sizes.h"

namespace raylume {
namespace {

/// Of other frames than the one that is asked for.
constexpr std::size_t most_kept_grids = 16;
constexpr std::size_t most_unfinished_frames = 2;

}  // namespace

BuiltPyramid::BuiltPyramid(const std::shared_ptr<const VoxelSource>& source, VolumeKind kind,
                           std::shared_ptr<const SourceFiles> files)
    : computed_{source},
      kind_(kind),
      shape_{source->info().type, pyramid_sizes(source->info())},
      files_(std::move(files)) {
    for (std::size_t level = 1; level < shape_.sizes.size(); ++level)
        computed_.push_back(std::make_shared<HalvedVolume>(computed_.back(), shape_.sizes[level], kind));
}

std::shared_ptr<GridPyramid> BuiltPyramid::find(const VoxelRegion& region) const {
    const std::scoped_lock lock(mutex_);
    const auto found = grids_.find({region.frame, region.channel});
    return found == grids_.end() ? nullptr : found->second.grid;
}

std::shared_ptr<GridPyramid> BuiltPyramid::find_or_add(const VoxelRegion& region, const GridPyramid* failed) {
    Dropped dropped;  // Ending a build takes a moment, so it is not done under the lock.
    const std::scoped_lock lock(mutex_);
    const Key key{region.frame, region.channel};
    if (const auto found = grids_.find(key); found == grids_.end() || found->second.grid.get() == failed) {
        using enum GridPyramid::Trust;
        const auto trust = failed == nullptr ? full : failed->trust() == full ? rebuild : none;
        make_room(region.frame, dropped);
        if (std::ranges::all_of(grids_, [](const auto& each) { return each.second.grid->share_built() == 1; })) {
            for (auto& each : grids_) each.second.in_share = false;
        }
        grids_[key] = {std::make_shared<GridPyramid>(PyramidSource{computed_[0], kind_, region.channel, region.frame},
                                                     shape_, *files_, trust)};
    }
    Kept& kept = grids_.at(key);
    kept.used = ++uses_;
    return kept.grid;
}

/// Someone who steps through a series leaves frames behind whose pyramids are no longer worth the wait.
void BuiltPyramid::make_room(std::int64_t frame, Dropped& dropped) {
    std::map<std::uint64_t, Key, std::greater<>> newest_first;
    for (const auto& [key, kept] : grids_) {
        if (key.first != frame) newest_first.emplace(kept.used, key);
    }
    std::set<std::int64_t> unfinished_frames;
    std::size_t count = 0;
    for (const auto& [used, key] : newest_first) {
        std::shared_ptr<GridPyramid>& grid = grids_.at(key).grid;
        const bool unfinished = grid->share_built() < 1;
        if (unfinished && unfinished_frames.size() < most_unfinished_frames) unfinished_frames.insert(key.first);
        if (++count <= most_kept_grids && (!unfinished || unfinished_frames.contains(key.first))) continue;
        dropped.push_back(std::move(grid));
        grids_.erase(key);
    }
}

void BuiltPyramid::read(std::size_t level, const VoxelRegion& region, std::span<std::byte> out) {
    if (voxel_count(region.size) == 0) return;
    const auto from_tiles = [&](GridPyramid& grid) {
        try {
            return grid.read(level, {region, size_of(shape_.type), out.data()}) == GridPyramid::Answer::exact;
        } catch (const TileFailure&) {
            return false;
        }
    };
    const std::shared_ptr<GridPyramid> grid = find(region);
    if (!grid || !grid->is_sound() || !from_tiles(*grid)) computed_[level]->read(region, out);
}

bool BuiltPyramid::read_quickly(std::size_t level, const VoxelRegion& region, std::span<std::byte> out) {
    if (voxel_count(region.size) == 0) return true;
    for (std::shared_ptr<GridPyramid> grid = find_or_add(region, nullptr);; grid = find_or_add(region, grid.get())) {
        try {
            const GridPyramid::Answer answer = grid->read(level, {region, size_of(shape_.type), out.data()});
            if (answer != GridPyramid::Answer::not_kept) return answer == GridPyramid::Answer::exact;
            break;
        } catch (const TileFailure&) {
            if (grid->trust() == GridPyramid::Trust::none) break;
        }
    }
    return computed_[level]->read_quickly(region, out);
}

std::optional<StoredBounds> BuiltPyramid::known_bounds(std::size_t level, const VoxelRegion& region) const {
    if (voxel_count(region.size) == 0) return std::nullopt;
    VoxelRegion covered = region;
    for (; level > 0; --level) covered = covered_region(covered, shape_.sizes[level], shape_.sizes[level - 1]);
    const std::optional<StoredBounds> own = computed_[0]->known_bounds(covered);
    const std::shared_ptr<GridPyramid> grid = only_voxel(own, shape_.type) ? nullptr : find(region);
    const std::optional<StoredBounds> surveyed = grid ? grid->known_bounds(covered) : std::nullopt;
    return surveyed ? surveyed : own;
}

double BuiltPyramid::share_built() const {
    const std::scoped_lock lock(mutex_);
    double sum = 0;
    int count = 0;
    for (const auto& [key, kept] : grids_) {
        if (!kept.in_share) continue;
        sum += kept.grid->share_built();
        ++count;
    }
    return count == 0 ? 1 : sum / count;
}

}  // namespace raylume
