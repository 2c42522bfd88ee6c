#include "app/viewer/cinematic.h"

#include <algorithm>
#include <utility>

#include "scene/light_direction.h"
#include "scene/studios.h"

namespace raylume::viewer {
namespace {

/// An albedo of 1 absorbs nothing, so hollows would glow.
constexpr double cinematic_brightness = 0.9;

}  // namespace

void switch_cinematic(Document& document) {
    Scene& scene = document.scene;
    if (scene.mode == Mode::path) {
        const PlainLook plain = std::exchange(document.plain_look, {});
        scene.mode = plain.mode;
        for (Layer& layer : scene.volumes) {
            if (plain.trilinear) layer.cubic = false;
            if (plain.undimmed && layer.brightness == cinematic_brightness) layer.brightness = 1;
        }
        return;
    }
    const PlainLook plain{scene.mode, std::ranges::none_of(scene.volumes, &Layer::cubic),
                          std::ranges::all_of(scene.volumes, [](const Layer& layer) { return layer.brightness == 1; })};
    document.plain_look = plain;
    scene.mode = Mode::path;
    for (Layer& layer : scene.volumes) {
        if (plain.trilinear) layer.cubic = true;
        if (plain.undimmed) layer.brightness = cinematic_brightness;
    }
    if (scene.path.lights.empty() && scene.path.environment == Environment()) {
        scene.path = with_studio(scene.path, studio_names.front());
    }
}

void switch_shadows(Scene& scene) {
    scene.shadows.cast = !scene.shadows.cast;
    scene.shadows = with_pinned_light(scene);
}

Menu with_light_actions(Menu menu, Session& session) {
    Scene& scene = session.document.scene;
    const bool cinematic = scene.mode == Mode::path;
    menu.actions.insert(menu.actions.begin(),
                        {{"Cinematic", {'I'}, [&] { switch_cinematic(session.document); }, cinematic},
                         {"Shadows", {}, [&] { switch_shadows(scene); }, scene.shadows.cast, !cinematic},
                         {"Ambient occlusion",
                          {},
                          [&] { scene.shadows.occlusion = !scene.shadows.occlusion; },
                          scene.shadows.occlusion,
                          !cinematic},
                         {}});
    return menu;
}

}  // namespace raylume::viewer
