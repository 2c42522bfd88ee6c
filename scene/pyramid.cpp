#include "scene/pyramid.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <optional>

#include "scene/halved_volume.h"
#include "scene/level_sizes.h"

namespace raylume {
namespace {

/// How often each axis of the volume has been halved.
using Halvings = std::array<int, 3>;

constexpr double furthest_stray = 1.5;
constexpr double negligible_stray = 1e-3;

/// Those of `level`, if it may follow a level with the halvings `before`.
std::optional<Halvings> halvings_of(const VolumeInfo& level, const VolumeInfo& volume, const VolumeInfo& previous,
                                    const Halvings& before) {
    if (level.type != volume.type || level.slope != volume.slope || level.intercept != volume.intercept ||
        level.channels != volume.channels || level.frames != volume.frames) {
        return std::nullopt;
    }
    const glm::dmat3 to_index = glm::inverse(glm::dmat3(volume.index_to_world));
    const glm::dmat3 steps = to_index * glm::dmat3(level.index_to_world);
    const glm::dvec3 origin = to_index * glm::dvec3(level.index_to_world[3] - volume.index_to_world[3]);
    Halvings halvings = before;
    for (int axis = 0; axis < 3; ++axis) {
        const auto place = static_cast<std::size_t>(axis);
        const double more = std::round(std::log2(level.spacing()[axis] / previous.spacing()[axis]));
        if (!(more >= 0 && more <= 3)) return std::nullopt;
        halvings[place] += static_cast<int>(more);

        const double power = std::ldexp(1.0, halvings[place]);
        const auto count = static_cast<double>(level.size[place]);
        const double step = steps[axis][axis];
        const double low = (origin[axis] + 0.5 - step / 2) / power;
        const double high = low + count * step / power;
        const double whole = static_cast<double>(volume.size[place]) / power;
        const double allowed = halvings[place] == 0 ? negligible_stray : furthest_stray;
        for (const double stray : {low, high - count, high - whole, count - whole}) {
            if (!(std::abs(stray) <= allowed)) return std::nullopt;
        }
        for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
            if (!(std::abs(steps[axis][other]) * count <= negligible_stray)) return std::nullopt;
        }
    }
    return halvings == before ? std::nullopt : std::optional(halvings);
}

Levels those_that_serve(const std::shared_ptr<const VoxelSource>& volume, std::shared_ptr<const VoxelSource> next) {
    Levels levels{volume};
    for (Halvings halvings{}; next; next = next->coarser()) {
        if (const auto more = halvings_of(next->info(), volume->info(), levels.back()->info(), halvings)) {
            halvings = *more;
            levels.push_back(next);
        }
    }
    return levels;
}

}  // namespace

Levels own_levels_of(const std::shared_ptr<const VoxelSource>& volume) {
    return those_that_serve(volume, volume->coarser());
}

Levels levels_of(const std::shared_ptr<const VoxelSource>& volume, std::int64_t top_side) {
    return levels_of(volume, top_side, volume->info().kind);
}

Levels levels_of(const std::shared_ptr<const VoxelSource>& volume, std::int64_t top_side, VolumeKind kind) {
    Levels levels{volume};
    if (kind != VolumeKind::labels || volume->info().kind == VolumeKind::labels) {
        levels = own_levels_of(volume);
        kind = volume->info().kind;
    } else if (const auto* source = dynamic_cast<const LevelsAsLabels*>(volume.get())) {
        levels = those_that_serve(volume, source->coarser_as_labels());
    }
    const auto is_top = [&](const std::shared_ptr<const VoxelSource>& level) {
        return std::ranges::max(level->info().size) <= std::max<std::int64_t>(top_side, 1);
    };
    if (const auto top = std::ranges::find_if(levels, is_top); top != levels.end()) levels.erase(top + 1, levels.end());
    while (!is_top(levels.back())) {
        const VolumeInfo& last = levels.back()->info();
        levels.push_back(std::make_shared<HalvedVolume>(levels.back(), halved_size(last, last.size), kind));
    }
    return levels;
}

}  // namespace raylume
