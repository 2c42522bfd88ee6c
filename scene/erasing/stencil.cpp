#include "scene/erasing/stencil.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <utility>

#include "scene/atoms.h"
#include "scene/large_volume.h"

namespace raylume {
namespace {

LabelChoice choice_of(const Mask& mask, const Layer& map) {
    LabelChoice choice{map.voxels, map.channel, map.frame, index_to_world(map), mask.labels, mask.inverted};
    std::ranges::sort(choice.labels);
    return choice;
}

/// Recolouring the atoms then cuts nothing anew.
Atoms without_looks(const Atoms& atoms) {
    return {.path = atoms.path,
            .source = atoms.source,
            .frame = atoms.frame,
            .hidden = atoms.hidden,
            .selected = atoms.selected,
            .only_selected = atoms.only_selected};
}

/// Makes read() of read_quickly(), for one thread.
class QuickVoxels final : public VoxelSource {
public:
    QuickVoxels(const VoxelSource& voxels, bool& exact) : voxels_(voxels), exact_(exact) {}

    [[nodiscard]] const VolumeInfo& info() const override { return voxels_.info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        if (!voxels_.read_quickly(region, out)) exact_ = false;
    }

private:
    const VoxelSource& voxels_;
    bool& exact_;
};

}  // namespace

std::optional<Erasure> erasure_of(const Scene& scene, const Layer& layer) {
    Erasure erasure{.index_to_world = index_to_world(layer), .lassos = scene.cuts.lassos};
    if (layer.mask && layer.mask->layer < scene.volumes.size()) {
        erasure.mask = choice_of(*layer.mask, scene.volumes[layer.mask->layer]);
    }
    if (layer.near_atoms) {
        erasure.reach = *layer.near_atoms;
        for (const SphereGroup& group : scene.spheres) {
            if (const auto* atoms = std::get_if<Atoms>(&group)) erasure.atoms.emplace_back(without_looks(*atoms));
        }
    }
    if (erasure.lassos.empty() && !erasure.mask && erasure.atoms.empty()) return std::nullopt;
    return erasure;
}

Stencil::Stencil(Erasure erasure)
    : erasure_(std::move(erasure)),
      centres_(std::make_shared<const std::vector<glm::dvec3>>(selected_positions({.spheres = erasure_.atoms}))) {}

Shares Stencil::shares(const VoxelBlock& block) const { return shares_with(block, erasure_.mask); }

Shares Stencil::shares_quickly(const VoxelBlock& block, bool& exact) const {
    std::optional<LabelChoice> mask = erasure_.mask;
    if (mask) mask->voxels = std::make_shared<const QuickVoxels>(*erasure_.mask->voxels, exact);
    return shares_with(block, mask);
}

Shares Stencil::shares_with(const VoxelBlock& block, const std::optional<LabelChoice>& mask) const {
    Shares shares(block);
    if (mask) cut_by_labels(shares, erasure_.index_to_world, *mask);
    for (const Lasso& lasso : erasure_.lassos) cut_by_lasso(shares, erasure_.index_to_world, lasso);
    if (!erasure_.atoms.empty()) cut_by_distance(shares, erasure_.index_to_world, *centres_, erasure_.reach);
    return shares;
}

Fate Stencil::fate_of(const VoxelBlock& block) const {
    const glm::dmat4& to_world = erasure_.index_to_world;
    Fate fate = erasure_.mask ? fate_by_labels(block, to_world, *erasure_.mask) : Fate::kept;
    for (const Lasso& lasso : erasure_.lassos) fate = std::min(fate, fate_by_lasso(block, to_world, lasso));
    return erasure_.atoms.empty() ? fate : std::min(fate, fate_by_distance(block, to_world, *centres_, erasure_.reach));
}

Stencil Stencil::for_level(const glm::dmat4& level_to_index) const {
    Stencil coarse = *this;
    coarse.erasure_.index_to_world *= level_to_index;
    std::optional<LabelChoice>& mask = coarse.erasure_.mask;
    if (!mask) return coarse;
    if (coarse.mask_levels_.empty()) coarse.mask_levels_ = levels_of(mask->voxels, 1, VolumeKind::labels);

    constexpr double rounding = 1.25;  // Of a level's size, which stretches its voxels.
    const auto width_of = [](const glm::dmat4& to_world) {
        return std::cbrt(std::abs(glm::determinant(glm::dmat3(to_world))));
    };
    const LabelChoice finer = *mask;
    for (const std::shared_ptr<const VoxelSource>& level : coarse.mask_levels_) {
        const glm::dmat4 to_world = finer.index_to_world * index_to_index(level->info(), finer.voxels->info());
        if (width_of(to_world) > rounding * width_of(coarse.erasure_.index_to_world)) break;
        mask->voxels = level;
        mask->index_to_world = to_world;
    }
    return coarse;
}

}  // namespace raylume
