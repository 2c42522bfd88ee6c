#include "scene/erasing/stencil.h"

#include <algorithm>
#include <utility>

#include "scene/atoms.h"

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
    : erasure_(std::move(erasure)), centres_(selected_positions({.spheres = erasure_.atoms})) {}

Shares Stencil::shares(const VoxelBlock& block) const {
    Shares shares(block);
    if (erasure_.mask) cut_by_labels(shares, erasure_.index_to_world, *erasure_.mask);
    for (const Lasso& lasso : erasure_.lassos) cut_by_lasso(shares, erasure_.index_to_world, lasso);
    if (!erasure_.atoms.empty()) cut_by_distance(shares, erasure_.index_to_world, centres_, erasure_.reach);
    return shares;
}

}  // namespace raylume
