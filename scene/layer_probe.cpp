#include "scene/layer_probe.h"

#include <cmath>
#include <glm/matrix.hpp>
#include <limits>
#include <utility>

#include "scene/large_volume.h"

namespace raylume {
namespace {

constexpr double block_voxels = 8;

/// Of each channel that a layer reads.
std::vector<double> weights_of(const Layer& layer) {
    return layer.kind == VolumeKind::rgb ? std::vector{0.2126, 0.7152, 0.0722} : std::vector{1.0};
}

}  // namespace

std::vector<double> read_layer_values(const Layer& layer, const VoxelBlock& block) {
    const VolumeInfo& info = layer.voxels->info();
    std::vector<double> values(static_cast<std::size_t>(voxel_count(block.size)));
    VoxelRegion region{block.first, block.size, layer.channel, layer.frame};
    visit_type(info.type, [&]<typename Stored>(Stored) {
        std::vector<Stored> stored(values.size());
        for (const double weight : weights_of(layer)) {
            layer.voxels->read(region, std::as_writable_bytes(std::span(stored)));
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i] += weight * (info.slope * static_cast<double>(stored[i]) + info.intercept);
            }
            ++region.channel;
        }
    });
    return values;
}

std::optional<double> known_layer_value(const Layer& layer, const VoxelBlock& block) {
    const VolumeInfo& info = layer.voxels->info();
    VoxelRegion region{block.first, block.size, layer.channel, layer.frame};
    double value = 0;
    for (const double weight : weights_of(layer)) {
        const std::optional<long double> stored = known_constant(*layer.voxels, region);
        if (!stored) return std::nullopt;
        value += weight * (info.slope * static_cast<double>(*stored) + info.intercept);
        ++region.channel;
    }
    return value;
}

LayerProbe::LayerProbe(const Scene& scene, const Layer& layer)
    : layer_(layer),
      last_voxel_(VoxelBlock{.size = layer.voxels->info().size}.high()),
      gradient_to_world_(glm::transpose(glm::inverse(glm::dmat3(index_to_world(layer))))) {
    if (std::optional<Erasure> erasure = erasure_of(scene, layer)) stencil_.emplace(std::move(*erasure));
}

glm::dvec3 LayerProbe::reach(const glm::dvec3& place) {
    const glm::dvec3 within = glm::clamp(place, glm::dvec3(0), last_voxel_);
    const glm::dvec3 cell = glm::floor(within / block_voxels);
    if (cell_ == cell) return within;
    // With a voxel to spare on each side, for gradients.
    const glm::dvec3 low = glm::max(cell * block_voxels - 1.0, 0.0);
    const glm::dvec3 size = glm::min((cell + 1.0) * block_voxels + 1.0, last_voxel_) - low + 1.0;
    for (int axis = 0; axis < 3; ++axis) {
        block_.first.at(static_cast<std::size_t>(axis)) = static_cast<std::int64_t>(low[axis]);
        block_.size.at(static_cast<std::size_t>(axis)) = static_cast<std::int64_t>(size[axis]);
    }
    cell_.reset();
    shares_.reset();
    values_ = read_layer_values(layer_, block_);
    cell_ = cell;
    return within;
}

std::size_t LayerProbe::offset_of(const glm::dvec3& voxel) const {
    const glm::dvec3 within = glm::clamp(voxel, block_.low(), block_.high()) - block_.low();
    const glm::dvec3 pitch(1, block_.size[0], block_.size[0] * block_.size[1]);
    return static_cast<std::size_t>(glm::dot(within, pitch));
}

template <typename Number>
double LayerProbe::interpolated(std::span<const Number> numbers, const glm::dvec3& place) const {
    const glm::dvec3 first = glm::floor(place);
    double sum = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const glm::dvec3 voxel = first + glm::dvec3(corner & 1U, corner >> 1U & 1U, corner >> 2U);
        const glm::dvec3 nearness = 1.0 - glm::abs(place - voxel);
        sum += numbers[offset_of(voxel)] * nearness.x * nearness.y * nearness.z;
    }
    return std::isfinite(sum) ? sum : std::numeric_limits<double>::quiet_NaN();
}

double LayerProbe::value_at(const glm::dvec3& place) {
    const glm::dvec3 within = reach(place);
    if (layer_.kind != VolumeKind::labels) return interpolated<double>(values_, within);
    const double label = values_[offset_of(glm::round(within))];
    return std::isfinite(label) ? label : 0;
}

double LayerProbe::gradient_at(const glm::dvec3& place) {
    const glm::dvec3 within = reach(place);
    const auto slope = [&](int axis) {
        const glm::dvec3 step = glm::dmat3(1)[axis];
        return (interpolated<double>(values_, within + step) - interpolated<double>(values_, within - step)) / 2;
    };
    const double magnitude = glm::length(gradient_to_world_ * glm::dvec3(slope(0), slope(1), slope(2)));
    return std::isfinite(magnitude) ? magnitude : 0;
}

bool LayerProbe::is_erased(const glm::dvec3& place) {
    if (!stencil_) return false;
    const glm::dvec3 within = reach(place);
    if (!shares_) shares_ = stencil_->shares(block_);
    return interpolated<std::uint8_t>(shares_->values(), within) < Shares::all / 2.0;
}

}  // namespace raylume
