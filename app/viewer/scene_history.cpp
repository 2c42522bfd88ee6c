#include "app/viewer/scene_history.h"

#include <set>

namespace raylume::viewer {
namespace {

/// A kept scene's camera means nothing, so it is overwritten, which spares a copy.
bool same_but_for_the_camera(Scene& kept, const Scene& scene) {
    kept.camera = scene.camera;
    return kept == scene;
}

/// What keeping `scene` may cost. Voxels that are in `counted` cost nothing, and the others join them.
std::uint64_t bytes_held(const Scene& scene, std::set<const VoxelSource*>& counted) {
    std::uint64_t bytes = 0;
    for (const Layer& layer : scene.volumes) {
        bytes += layer.transfer.points.size() * sizeof(TransferPoint);
        if (!counted.insert(layer.voxels.get()).second) continue;
        const VolumeInfo& info = layer.voxels->info();
        bytes += static_cast<std::uint64_t>(voxel_count(info.size) * info.channels * info.frames) * size_of(info.type);
    }
    for (const SphereGroup& group : scene.spheres) {
        if (const auto* list = std::get_if<std::vector<Sphere>>(&group)) bytes += list->size() * sizeof(Sphere);
    }
    return bytes;
}

}  // namespace

void SceneHistory::record(const Scene& scene) {
    if (!scenes_.empty()) {
        if (same_but_for_the_camera(*scenes_[present_], scene)) return;
        scenes_.resize(++present_);
    }
    scenes_.push_back(std::make_shared<Scene>(scene));
    forget_past_the_limits();
}

void SceneHistory::forget_past_the_limits() {
    std::set<const VoxelSource*> counted;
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
    const Camera camera = scene.camera;
    scene = *scenes_[present_];
    scene.camera = camera;
}

void SceneHistory::retreat_to(const Scene& scene) {
    const auto at = [&](std::size_t index) { return scenes_.begin() + static_cast<std::ptrdiff_t>(index); };
    for (std::size_t away = 0; away < scenes_.size(); ++away) {
        if (away <= present_ && same_but_for_the_camera(*scenes_[present_ - away], scene)) {
            scenes_.erase(at(present_ - away + 1), at(present_ + 1));
            present_ -= away;
            return;
        }
        if (present_ + away < scenes_.size() && same_but_for_the_camera(*scenes_[present_ + away], scene)) {
            scenes_.erase(at(present_), at(present_ + away));
            return;
        }
    }
}

}  // namespace raylume::viewer
