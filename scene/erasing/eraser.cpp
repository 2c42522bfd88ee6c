#include "scene/erasing/eraser.h"

#include <algorithm>
#include <limits>

#include "scene/erasing/erased_volume.h"
#include "scene/value_sample.h"

namespace raylume {
namespace {

constexpr Filling gaps{std::numeric_limits<double>::quiet_NaN()};

/// Below every label, and exact as a float.
constexpr double no_label = -0x1p100;

/// Label maps and colours cannot have gaps, so where all their values show, room is made at the lower end.
void make_clear_below(TransferFunction& transfer, double value) {
    const glm::dvec4 look = transfer.at(value);
    if (transfer.scale == 0) transfer.points.clear();
    for (TransferPoint& point : transfer.points) point.value = point.value / transfer.scale + transfer.offset;
    if (transfer.scale < 0) std::ranges::reverse(transfer.points);
    transfer.offset = 0;
    transfer.scale = 1;
    std::erase_if(transfer.points, [&](const TransferPoint& point) { return point.value <= value; });
    transfer.points.insert(transfer.points.begin(), {{value, look, 0}, {value, look, look.a}});
}

/// Gaps would eat a voxel or two into a map's surface, and leave it ragged. A level below 0 has its outside above it,
/// so no low value can close that.
bool closes_around_atoms(const Scene& scene, const Layer& layer) {
    return layer.shell && layer.near_atoms && layer.iso > 0 && (scene.mode == Mode::dvr || scene.mode == Mode::path);
}

/// It may change the layer's transfer function, to hide what it chooses.
Filling choose_filling(const Scene& scene, Layer& layer, const std::array<double, 2>& range) {
    const auto [least, greatest] = range;
    const auto is_clear = [&](double value) { return layer.transfer.at(value).a == 0; };
    switch (layer.kind) {
        case VolumeKind::labels:
            if (is_clear(0)) return {0};
            make_clear_below(layer.transfer, no_label / 2);
            return {no_label};
        case VolumeKind::rgb:
            if (!is_clear(0) && is_clear(greatest) && scene.mode != Mode::mip) return {greatest};
            if (!is_clear(0)) make_clear_below(layer.transfer, greatest / 512);
            return {0};
        case VolumeKind::scalar:
            break;
    }
    const bool hides_least =
        scene.mode == Mode::iso || closes_around_atoms(scene, layer) ? least < layer.iso : is_clear(least);
    return hides_least && !erases_to_gaps(scene, layer) ? Filling{least, true} : gaps;
}

}  // namespace

bool erases_to_gaps(const Scene& scene, const Layer& layer) {
    const bool slab_sees_least = scene.slices.thickness > 0 && scene.slices.slab != SlabMode::mip;
    const bool has_faces = scene.cuts.faces && (scene.cuts.crop || !scene.clip.empty());
    return scene.mode == Mode::minip || scene.mode == Mode::average || slab_sees_least || has_faces ||
           (layer.shell && !closes_around_atoms(scene, layer)) || (scene.mode == Mode::iso && layer.near_atoms);
}

std::array<double, 2> Eraser::range_of(Layer layer, Progress& progress) const {
    if (layer.kind == VolumeKind::labels) return {};
    for (const Cut& cut : cuts_) {
        if (cut.whole == layer.voxels && cut.channel == layer.channel && cut.kind == layer.kind) return cut.range;
    }
    layer.frame = 0;  // One filling serves a whole series.
    const ValueSample sample = sample_values(layer, progress);
    return {sample.min(), sample.max()};
}

std::optional<Scene> Eraser::applied_to(const Scene& scene, Progress& progress) {
    std::optional<Scene> drawn;
    std::vector<Cut> cuts;
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        const Layer& whole = scene.volumes[i];
        const std::int64_t channels = whole.kind == VolumeKind::rgb ? 3 : 1;
        // A channel that does not exist is for the renderer to report.
        if (!whole.visible || whole.channel < 0 || whole.channel + channels > whole.voxels->info().channels) continue;
        std::optional<Erasure> erasure = erasure_of(scene, whole);
        if (!erasure) continue;
        if (!drawn) drawn = scene;
        Layer& layer = drawn->volumes[i];

        Cut cut{whole.voxels, whole.channel, whole.kind, range_of(whole, progress)};
        const Filling filling = choose_filling(scene, layer, cut.range);
        const auto same = std::ranges::find_if(
            cuts_, [&](const Cut& earlier) { return earlier.erased->is_of(*whole.voxels, *erasure, filling); });
        cut.erased = same != cuts_.end()
                         ? same->erased
                         : std::make_shared<const ErasedVolume>(whole.voxels, Stencil(std::move(*erasure)), filling);
        layer.voxels = cut.erased;
        cuts.push_back(std::move(cut));
    }
    cuts_ = std::move(cuts);
    return drawn;
}

}  // namespace raylume
