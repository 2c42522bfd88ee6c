#include "scene/repeated_map.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <limits>

#include "scene/corners.h"
#include "scene/error.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

constexpr double most_repeated_voxels = 1 << 29;
constexpr std::int64_t most_kept_voxels = 1 << 25;

std::vector<float> values_of(const VoxelSource& map) {
    const VolumeInfo& info = map.info();
    std::vector<float> values(static_cast<std::size_t>(voxel_count(info.size)));
    visit_type(info.type, [&]<typename Voxel>(Voxel /*zero*/) {
        std::vector<Voxel> stored(values.size());
        map.read({.size = info.size}, std::as_writable_bytes(std::span(stored)));
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = static_cast<float>(static_cast<double>(stored[i]) * info.slope + info.intercept);
        }
    });
    return values;
}

}  // namespace

RepeatedMap::RepeatedMap(std::shared_ptr<const VoxelSource> map, const Crystal& crystal, const Box& box)
    : map_(std::move(map)) {
    const VolumeInfo& stored = map_->info();
    const glm::dmat4 to_index = glm::inverse(stored.index_to_world);
    Box wanted;
    for (const glm::dvec3& corner : corners_of(box, to_index)) wanted.include(corner);
    const glm::dvec3 first = glm::floor(wanted.low);
    const glm::dvec3 size = glm::ceil(wanted.high) - first + 1.0;
    const glm::dvec3 own(stored.size[0], stored.size[1], stored.size[2]);
    if (!(size.x * size.y * size.z <= most_repeated_voxels && own.x * own.y * own.z <= most_repeated_voxels)) {
        throw Error(fmt::format("repeating the map takes more than the limit of {:.0f} voxels", most_repeated_voxels));
    }
    if ((size.x * size.y * size.z + own.x * own.y * own.z) * sizeof(float) > static_cast<double>(host_budget())) {
        throw Error("there is not enough memory to repeat the map");
    }
    const auto whole = [](double count) { return static_cast<std::int64_t>(count); };
    info_ = {.format = stored.format,
             .type = VoxelType::float32,
             .size = {whole(size.x), whole(size.y), whole(size.z)},
             .index_to_world = glm::translate(stored.index_to_world, first),
             .length_unit = stored.length_unit,
             .notes = stored.notes};

    // Each of the cell's edges runs along one axis of the grid.
    const glm::dmat4 cell(crystal.edges);
    period_ = glm::max(glm::round(glm::abs(glm::dvec3(to_index * cell * glm::dvec4(1, 1, 1, 0)))), 1.0);
    for (const auto& [turn, shift] : crystal.operations) {
        const glm::dmat4 operation = glm::translate(glm::dmat4(1), shift) * glm::dmat4(turn);
        copies_.push_back(to_index * cell * operation * glm::inverse(cell) * info_.index_to_world);
    }

    known_ = values_of(*map_);
    if (voxel_count(info_.size) > most_kept_voxels) return;
    values_.resize(static_cast<std::size_t>(voxel_count(info_.size)));
    const auto width = static_cast<std::size_t>(info_.size[0]);
    tbb::parallel_for(std::int64_t{0}, info_.size[1] * info_.size[2], [&](std::int64_t row) {
        compute_row({0, row % info_.size[1], row / info_.size[1]},
                    std::span(values_).subspan(static_cast<std::size_t>(row) * width, width));
    });
    known_ = std::vector<float>();
}

void RepeatedMap::compute_row(const Extent& first, std::span<float> out) const {
    const auto [width, height, depth] = map_->info().size;
    const glm::dvec3 own(width, height, depth);
    const auto value_at = [&](const glm::dvec4& index) {
        for (const glm::dmat4& copy : copies_) {
            const glm::dvec3 place = glm::mod(glm::round(glm::dvec3(copy * index)), period_);
            if (!glm::all(glm::lessThan(place, own)) || glm::any(glm::lessThan(place, glm::dvec3(0)))) continue;
            return known_[static_cast<std::size_t>((place.z * own.y + place.y) * own.x + place.x)];
        }
        return std::numeric_limits<float>::quiet_NaN();
    };
    std::int64_t x = first[0];
    for (float& value : out) value = value_at(glm::dvec4(x++, first[1], first[2], 1));
}

void RepeatedMap::read(const VoxelRegion& region, std::span<std::byte> out) const {
    const std::size_t row_bytes = static_cast<std::size_t>(region.size[0]) * sizeof(float);
    std::vector<float> computed(values_.empty() ? static_cast<std::size_t>(region.size[0]) : 0);
    for (std::int64_t z = region.first[2]; z < region.first[2] + region.size[2]; ++z) {
        for (std::int64_t y = region.first[1]; y < region.first[1] + region.size[1]; ++y) {
            const auto first = static_cast<std::size_t>((z * info_.size[1] + y) * info_.size[0] + region.first[0]);
            if (values_.empty()) compute_row({region.first[0], y, z}, computed);
            std::memcpy(out.data(), values_.empty() ? computed.data() : &values_[first], row_bytes);
            out = out.subspan(row_bytes);
        }
    }
}

}  // namespace raylume
