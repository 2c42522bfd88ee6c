#include <cmath>
#include <cstring>
#include <functional>
#include <glm/gtc/type_precision.hpp>
#include <glm/matrix.hpp>

#include "scene/erasing/stencil.h"
#include "scene/large_volume.h"

namespace raylume {
namespace {

constexpr double most_map_voxels = 1 << 15;
constexpr std::int64_t most_voxels_looked_up_singly = 512;

/// In voxels. Files keep their grids' places as floats, so equal grids differ a little.
constexpr double same_place = 0.02;

template <typename Item>
bool all_equal(const Item* items, std::size_t count) {
    const auto* bytes = reinterpret_cast<const std::byte*>(items);
    return std::memcmp(bytes, bytes + sizeof(Item), (count - 1) * sizeof(Item)) == 0;
}

bool keeps(const LabelChoice& choice, double value) {
    const double label = std::isfinite(value) ? std::round(value) : 0;
    const auto as_number = [](std::int64_t whole) { return static_cast<double>(whole); };
    const bool chosen =
        choice.labels.empty() ? label != 0 : std::ranges::binary_search(choice.labels, label, {}, as_number);
    return chosen != choice.inverted;
}

/// All or nothing for each voxel of a block of the label map, which may reach past it. There the label is 0.
Shares read_choice(const LabelChoice& choice, const VoxelBlock& block) {
    const VolumeInfo& info = choice.voxels->info();
    Shares shares(block);
    VoxelRegion region{.channel = choice.channel, .frame = choice.frame};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        region.first[axis] = std::max<std::int64_t>(block.first[axis], 0);
        const std::int64_t end = std::min(block.first[axis] + block.size[axis], info.size[axis]);
        region.size[axis] = std::max<std::int64_t>(end - region.first[axis], 0);
    }
    if (region.size != block.size && !keeps(choice, 0)) shares.erase(block);
    if (voxel_count(region.size) == 0) return shares;

    visit_type(info.type, [&]<typename Stored>(Stored) {
        const auto count = static_cast<std::size_t>(voxel_count(region.size));
        const auto stored = std::make_unique_for_overwrite<Stored[]>(count);
        choice.voxels->read(region, std::as_writable_bytes(std::span(stored.get(), count)));
        const Stored* voxel = stored.get();
        // Labels come in runs, so the last answer is kept.
        auto share_of = [&, last = 0.0, kept = keeps(choice, info.intercept)](Stored label) mutable -> std::uint8_t {
            if (const auto value = static_cast<double>(label); value != last) {
                last = value;
                kept = keeps(choice, value * info.slope + info.intercept);
            }
            return kept ? Shares::all : 0;
        };
        const std::int64_t width = region.size[0];
        for (std::int64_t z = region.first[2]; z < region.first[2] + region.size[2]; ++z) {
            for (std::int64_t y = region.first[1]; y < region.first[1] + region.size[1]; ++y, voxel += width) {
                const std::int64_t row = (z - block.first[2]) * block.size[1] + y - block.first[1];
                std::uint8_t* out = shares.values().data() + row * block.size[0] + (region.first[0] - block.first[0]);
                if (all_equal(voxel, static_cast<std::size_t>(width))) {
                    std::fill_n(out, width, share_of(*voxel));
                } else {
                    std::transform(voxel, voxel + width, out, std::ref(share_of));
                }
            }
        }
    });
    return shares;
}

/// From 0 to 1, at a place between the centres of the block's voxels.
double interpolated(const Shares& shares, const glm::dvec3& place) {
    const VoxelBlock& block = shares.block();
    const glm::dvec3 within = glm::clamp(place - block.low(), glm::dvec3(0), block.high() - block.low() - 1e-6);
    const glm::i64vec3 cell(within);
    const glm::dvec3 part = within - glm::dvec3(cell);
    const auto along_x = [&](std::int64_t y, std::int64_t z) {
        const std::uint8_t* pair =
            shares.values().data() + ((cell.z + z) * block.size[1] + cell.y + y) * block.size[0] + cell.x;
        return glm::mix<double>(pair[0], pair[1], part.x);
    };
    const auto along_y = [&](std::int64_t z) { return glm::mix(along_x(0, z), along_x(1, z), part.y); };
    return glm::mix(along_y(0), along_y(1), part.z) / Shares::all;
}

void cut_on_another_grid(Shares& shares, const VoxelBlock& block, const glm::dmat4& to_map, const LabelChoice& choice) {
    Box box;
    for (const glm::dvec3& corner : block.corners(to_map)) box.include(corner);
    const Extent& size = choice.voxels->info().size;
    // One voxel of label 0 around the map stands for all that lies beyond it.
    const glm::dvec3 past(size[0], size[1], size[2]);
    const glm::dvec3 low = glm::clamp(glm::floor(box.low), glm::dvec3(-2), past);
    const glm::dvec3 span = glm::clamp(glm::floor(box.high), glm::dvec3(-2), past) - low + 2.0;
    if (!std::isfinite(span.x + span.y + span.z)) return;
    const glm::dvec3 steps(glm::length(to_map[0]), glm::length(to_map[1]), glm::length(to_map[2]));

    if (span.x * span.y * span.z <= most_map_voxels) {
        const glm::i64vec3 first(low);
        const glm::i64vec3 count(span);
        const Shares chosen = read_choice(choice, {{first.x, first.y, first.z}, {count.x, count.y, count.z}});
        if (all_equal(chosen.values().data(), chosen.values().size())) {
            if (chosen.values().front() == 0) shares.erase(block);
            return;
        }
        if (voxel_count(block.size) <= most_voxels_looked_up_singly) {
            // A coarse map's edge spans many of these voxels.
            const double sharpness = std::max(1 / (cut_edge_voxels * std::max({steps.x, steps.y, steps.z})), 1.0);
            return shares.limit(block, [&](const glm::dvec3& index) {
                return 0.5 + (interpolated(chosen, to_map * glm::dvec4(index, 1)) - 0.5) * sharpness;
            });
        }
    }
    for (const VoxelBlock& half : block.halves(steps)) cut_on_another_grid(shares, half, to_map, choice);
}

}  // namespace

Fate fate_by_labels(const VoxelBlock& block, const glm::dmat4& index_to_world, const LabelChoice& choice) {
    const VolumeInfo& info = choice.voxels->info();
    Box box;
    for (const glm::dvec3& corner : block.corners(glm::inverse(choice.index_to_world) * index_to_world)) {
        box.include(corner);
    }
    if (!std::isfinite(box.diagonal())) return Fate::unknown;
    const auto fate_of = [&](double label) { return keeps(choice, label) ? Fate::kept : Fate::erased; };
    const glm::dvec3 low = glm::floor(box.low);
    const glm::dvec3 high = glm::ceil(box.high);
    const glm::dvec3 last = VoxelBlock{.size = info.size}.high();
    if (glm::any(glm::lessThan(high, glm::dvec3(0))) || glm::any(glm::greaterThan(low, last))) return fate_of(0);

    const glm::i64vec3 first(glm::max(low, 0.0));
    const glm::i64vec3 size = glm::i64vec3(glm::min(high, last)) - first + std::int64_t{1};
    const std::optional<long double> stored = known_constant(
        *choice.voxels, {{first.x, first.y, first.z}, {size.x, size.y, size.z}, choice.channel, choice.frame});
    if (!stored) return Fate::unknown;
    const Fate inside = fate_of(static_cast<double>(*stored) * info.slope + info.intercept);
    return glm::dvec3(size) == high - low + 1.0 || inside == fate_of(0) ? inside : Fate::unknown;
}

void cut_by_labels(Shares& shares, const glm::dmat4& index_to_world, const LabelChoice& choice) {
    const glm::dmat4 to_map = glm::inverse(choice.index_to_world) * index_to_world;
    const VoxelBlock& block = shares.block();
    const std::array<glm::dvec3, 8> mapped = block.corners(to_map);
    const auto coincide = [](const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < same_place; };
    if (!std::ranges::equal(mapped, block.corners(glm::dmat4(1)), coincide)) {
        return cut_on_another_grid(shares, block, to_map, choice);
    }
    const Shares chosen = read_choice(choice, block);
    std::ranges::transform(chosen.values(), shares.values(), shares.values().begin(), std::bit_and<std::uint8_t>());
}

}  // namespace raylume
