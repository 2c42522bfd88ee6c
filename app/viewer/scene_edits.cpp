#include "app/viewer/scene_edits.h"

#include <algorithm>

#include "scene/atoms.h"
#include "scene/layer_order.h"

namespace raylume::viewer {
namespace {

void hide_layers_past_the_limit(Scene& scene) {
    std::size_t visible = 0;
    for (Layer& layer : scene.volumes) layer.visible = layer.visible && ++visible <= most_visible_layers;
}

}  // namespace

std::string short_name(const std::filesystem::path& path) {
    return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::int64_t sphere_count(const Scene& scene) {
    std::int64_t count = 0;
    for (const SphereGroup& group : scene.spheres) {
        // The window's thread must not wait for a frame of atoms to be read.
        const auto* atoms = std::get_if<Atoms>(&group);
        const auto shown = atoms != nullptr ? atoms->source->shown_if_ready(*atoms) : nullptr;
        count += shown ? shown->count() : atoms != nullptr ? atoms->source->info().count : raylume::sphere_count(group);
    }
    return count;
}

std::size_t visible_layers(const Scene& scene) {
    return static_cast<std::size_t>(std::ranges::count_if(scene.volumes, &Layer::visible));
}

Scene joined(Scene scene, const Scene& more, double aspect) {
    const double size_before = bounds(scene).diagonal();
    append_layers(scene, more.volumes);
    scene.spheres.insert(scene.spheres.end(), more.spheres.begin(), more.spheres.end());
    hide_layers_past_the_limit(scene);
    if (const Box box = bounds(scene); box.diagonal() > 1.1 * size_before) {
        scene.camera = fitted(scene.camera, box, aspect);
    }
    return scene;
}

Scene with_respaced_volume(Scene scene, const VoxelSource& old, const Layer& file) {
    for (Layer& layer : scene.volumes) {
        if (layer.voxels.get() != &old) continue;
        layer.transfer.unit *= file.voxels->info().smallest_spacing() / old.info().smallest_spacing();
        layer.options = file.options;
        layer.voxels = file.voxels;
    }
    return scene;
}

Scene with_replaced_volume(Scene scene, const VoxelSource& old, const std::vector<Layer>& fresh) {
    remove_layers(scene, [&](const Layer& layer) { return layer.voxels.get() == &old; });
    scene.volumes.insert(scene.volumes.end(), fresh.begin(), fresh.end());
    hide_layers_past_the_limit(scene);
    return scene;
}

}  // namespace raylume::viewer
