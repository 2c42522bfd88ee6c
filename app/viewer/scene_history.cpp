#include "app/viewer/scene_history.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "scene/atoms.h"

namespace raylume::viewer {
namespace {

/// The series of `from` that is in the same place, or else the first with the same source, gives the frame.
template <typename Item, typename SeriesOf, typename SourceOf>
void take_frames(std::vector<Item>& items, const std::vector<Item>& from, SeriesOf series_of, SourceOf source_of) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        auto* series = series_of(items[i]);
        if (series == nullptr) continue;
        const auto matches = [&](const Item& other) {
            return series_of(other) != nullptr &&
                   std::invoke(source_of, *series_of(other)) == std::invoke(source_of, *series);
        };
        const bool in_place = items.size() == from.size() && matches(from[i]);
        const auto match =
            in_place ? from.begin() + static_cast<std::ptrdiff_t>(i) : std::ranges::find_if(from, matches);
        if (match != from.end()) series->frame = series_of(*match)->frame;
    }
}

void take_viewpoint(Scene& scene, const Scene& from) {
    scene.camera = from.camera;
    scene.slices.crosshair = from.slices.crosshair;
    scene.slices.framing = from.slices.framing;
    scene.slices.shown = from.slices.shown;
    scene.slices.beside = from.slices.beside;
    take_frames(scene.volumes, from.volumes, [](auto& layer) { return &layer; }, &Layer::voxels);
    take_frames(scene.spheres, from.spheres, [](auto& group) { return std::get_if<Atoms>(&group); }, &Atoms::source);
}

/// A kept scene's viewpoint means nothing, so it is overwritten, which spares a copy.
bool same_but_for_the_viewpoint(Scene& kept, const Scene& scene) {
    take_viewpoint(kept, scene);
    return kept == scene;
}

/// What keeping `scene` may cost. Shared data that is in `counted` costs nothing, and the rest joins it.
std::uint64_t bytes_held(const Scene& scene, std::set<const void*>& counted) {
    constexpr std::uint64_t bytes_per_atom = 100;
    const auto is_new = [&](const auto& shared) { return shared && counted.insert(shared.get()).second; };
    std::uint64_t bytes = 0;
    for (const Layer& layer : scene.volumes) {
        bytes += layer.transfer.points.size() * sizeof(TransferPoint);
        if (!is_new(layer.voxels)) continue;
        const VolumeInfo& info = layer.voxels->info();
        bytes += static_cast<std::uint64_t>(voxel_count(info.size) * info.channels * info.frames) * size_of(info.type);
    }
    for (const SphereGroup& group : scene.spheres) {
        if (const auto* list = std::get_if<std::vector<Sphere>>(&group)) bytes += list->size() * sizeof(Sphere);
        if (const auto* atoms = std::get_if<Atoms>(&group); atoms != nullptr && is_new(atoms->source)) {
            bytes += static_cast<std::uint64_t>(atoms->source->info().count) * bytes_per_atom;
        }
    }
    if (const auto& image = scene.path.environment.image; is_new(image)) bytes += std::span(image->rgba).size_bytes();
    for (const Keyframe& keyframe : scene.animation.keyframes) {
        if (is_new(keyframe.scene)) bytes += bytes_held(*keyframe.scene, counted);
    }
    return bytes;
}

}  // namespace

void SceneHistory::record(const Scene& scene) {
    if (!scenes_.empty()) {
        if (same_but_for_the_viewpoint(*scenes_[present_], scene)) return;
        scenes_.resize(++present_);
    }
    scenes_.push_back(std::make_shared<Step>(Step{scene, steps_made_++}));
    forget_past_the_limits();
}

void SceneHistory::forget_past_the_limits() {
    std::set<const void*> counted;
    bytes_held(*scenes_.back(), counted);
    std::uint64_t bytes = 0;
    for (std::size_t steps = 1; steps <= present_; ++steps) {
        bytes += bytes_held(*scenes_[present_ - steps], counted);
        if (steps > 1 && (steps > limits_.steps || bytes > limits_.bytes)) {
            present_ = steps - 1;
            scenes_.erase(scenes_.begin(), scenes_.end() - static_cast<std::ptrdiff_t>(steps));
        }
    }
}

void SceneHistory::undo(Scene& scene) {
    record(scene);
    if (!can_undo()) return;
    --present_;
    restore(scene);
}

void SceneHistory::redo(Scene& scene) {
    record(scene);
    if (!can_redo()) return;
    ++present_;
    restore(scene);
}

void SceneHistory::restore(Scene& scene) const {
    take_viewpoint(*scenes_[present_], scene);
    scene = static_cast<const Scene&>(*scenes_[present_]);
}

void SceneHistory::retreat_to(const Scene& scene) {
    const auto at = [&](std::size_t index) { return scenes_.begin() + static_cast<std::ptrdiff_t>(index); };
    for (std::size_t away = 0; away < scenes_.size(); ++away) {
        if (away <= present_ && same_but_for_the_viewpoint(*scenes_[present_ - away], scene)) {
            scenes_.erase(at(present_ - away + 1), at(present_ + 1));
            present_ -= away;
            return;
        }
        if (present_ + away < scenes_.size() && same_but_for_the_viewpoint(*scenes_[present_ + away], scene)) {
            scenes_.erase(at(present_), at(present_ + away));
            return;
        }
    }
}

}  // namespace raylume::viewer
