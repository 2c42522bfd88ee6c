#include "app/ranks/own_block.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "app/ranks/block_volume.h"
#include "render/texel_conversion.h"

namespace raylume::ranks {
namespace {

bool has_wide_colours(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    // A channel or a frame that does not exist is for the renderer to report.
    return layer.kind == VolumeKind::rgb && info.type != VoxelType::uint8 && layer.channel + 3 <= info.channels &&
           layer.frame < info.frames;
}

/// Steps are as short as the function needs for the values in the block, but an average may come to any value. So the
/// block gets a function that is everywhere as steep as the real one is at most. Its looks are never used.
TransferFunction steep_throughout(TransferFunction transfer) {
    const std::vector<TransferPoint>& points = transfer.points;
    if (points.empty()) return transfer;
    const double span = std::max(points.back().value - points.front().value, 1e-3 * std::abs(points.front().value));
    const auto look = [&](std::size_t i) { return glm::dvec4(points[i].colour, 1) * points[i].opacity; };
    double slope = 0;
    for (std::size_t i = 1; i < points.size() && span > 0; ++i) {
        const glm::dvec4 change = glm::abs(look(i) - look(i - 1));
        const double width = std::max(points[i].value - points[i - 1].value, span * 1e-6);
        slope = std::max(slope, std::max({change.r, change.g, change.b, change.a}) / width);
    }
    if (slope == 0) return transfer;
    const double reach = 1e6 * span;
    const double middle = points.front().value;
    transfer.points = {{middle - reach, glm::dvec3(1), 0}, {middle + reach, glm::dvec3(1), 2 * reach * slope}};
    return transfer;
}

}  // namespace

/// One process takes the greatest value in the volume for white.
double OwnBlock::white_of(const Layer& layer, const VoxelRegion& own, Progress& progress) {
    constexpr std::int64_t slab_voxels = 1 << 20;
    const BlockVolume block(layer, own);
    std::vector<VoxelRegion> slabs;
    for (std::int64_t channel = layer.channel; channel < layer.channel + 3; ++channel) {
        std::ranges::copy(split_into_slabs({{}, own.size, channel, layer.frame}, slab_voxels),
                          std::back_inserter(slabs));
    }
    std::vector<double> greatest(slabs.size());
    tbb::parallel_for(std::size_t{0}, slabs.size(), [&](std::size_t i) {
        progress.throw_if_cancelled();
        visit_type(block.info().type, [&]<typename Stored>(Stored) {
            std::vector<Stored> stored(static_cast<std::size_t>(voxel_count(slabs[i].size)));
            block.read(slabs[i], std::as_writable_bytes(std::span(stored)));
            greatest[i] = static_cast<double>(conversion::finite_range<Stored>(stored).greatest);
        });
    });
    return std::max(std::ranges::max(values_of_all(team_, std::ranges::max(greatest))), 1.0);
}

Scene OwnBlock::cut_down(const Scene& whole, Progress& progress) {
    Scene scene = whole;
    std::erase_if(scene.volumes, [](const Layer& layer) { return !layer.visible; });
    std::vector<Placed> placed;
    for (const Layer& layer : scene.volumes) {
        placed.push_back({layer.voxels, index_to_world(layer)});
        if (has_wide_colours(layer)) placed.back().wide_colours = {layer.channel, layer.frame};
    }
    if (placed != placed_) {
        placed_.clear();
        shares_.clear();
        block_ = split_into_blocks(scene, team_.size()).at(static_cast<std::size_t>(team_.rank()));
        for (const Layer& layer : scene.volumes) {
            const VoxelRegion region = region_around(block_, layer);
            const auto white =
                has_wide_colours(layer) ? std::optional(white_of(layer, region, progress)) : std::nullopt;
            shares_.push_back(std::make_shared<const BlockVolume>(layer, region, white));
        }
        placed_ = std::move(placed);
    }

    scene.cuts.lassos.clear();
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        Layer& layer = scene.volumes[i];
        layer.voxels = shares_[i];
        layer.transform = {};
        layer.mask.reset();
        layer.near_atoms.reset();
        const bool colours_faces = scene.cuts.faces && layer.slice.transfer_colours;
        if (scene.mode == Mode::average && layer.kind == VolumeKind::scalar && !colours_faces) {
            layer.transfer = steep_throughout(layer.transfer);
        }
    }
    return scene;
}

}  // namespace raylume::ranks
