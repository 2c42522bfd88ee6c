#include "render/sphere_film.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <utility>

#include "scene/light_direction.h"

namespace raylume {
namespace {

/// With two vectors each, they fit in the 128 MiB that OpenGL drivers allow a buffer.
constexpr int most_pixels = 4'000'000;

/// Far enough to darken the clefts of a molecule or a heap, and not just the creases between neighbours.
double default_reach(const Scene& scene) {
    Box box;
    for (const SphereGroup& group : scene.spheres) box.include(bounds(group));
    return box.diagonal() / 6;
}

int rays_to_light(const rays::Frame& frame) { return frame.sphere_shadows + (frame.sphere_reach > 0 ? 1 : 0); }

}  // namespace

bool spheres_are_lit(const Scene& scene) {
    return scene.mode != Mode::path && !scene.spheres.empty() && (scene.shadows.cast || scene.shadows.occlusion);
}

void SphereFilm::prepare(const Scene& scene, const SceneSpace& space, Launch& launch) {
    rays::Frame& frame = launch.frame;
    const bool lit = spheres_are_lit(scene) && frame.sphere_count > 0;
    const bool tiles_need_it = frame.spheres_in_tiles != 0 && launch.program != PROGRAM_SPHERES;
    finds_in_tiles_ = false;
    if (!lit && !tiles_need_it && frame.tree_leaves == 0) {
        store_.reset();
        return;
    }
    frame.spheres_in_film = 1;
    finds_in_tiles_ = std::exchange(frame.spheres_in_tiles, 0) != 0;
    if (!lit) return;

    const Shadows& shadows = scene.shadows;
    constexpr double widest_light = 170;
    const double spread = std::tan(glm::radians(std::clamp(shadows.softness, 0.0, widest_light)) / 2);
    frame.film_margin = SPHERE_PATTERN - 1;
    frame.sphere_shadows = shadows.cast ? 1 : 0;
    frame.sphere_light = glm::dvec4(light_direction(scene), spread);
    if (shadows.occlusion) {
        const double reach = shadows.reach ? *shadows.reach : default_reach(scene);
        frame.sphere_reach = static_cast<float>(std::clamp(reach / space.radius, 1e-30, 1e30));
    }
}

double SphereFilm::pixel_work(const rays::Frame& frame, double ray_work) const {
    // Even if every sphere is in every tile, a test against shared memory is far cheaper than a fetch.
    const double first_ray = finds_in_tiles_ || frame.spheres_in_tiles != 0 ? ray_work / 8 : ray_work;
    return first_ray + rays_to_light(frame) * ray_work;
}

int SphereFilm::most_rows(const rays::Frame& frame) {
    if (frame.spheres_in_film == 0) return largest_image_side;
    return most_pixels / (frame.width + 2 * frame.film_margin) - 2 * frame.film_margin;
}

double SphereFilm::fill(Launch& launch, int sample, Canvas& canvas) {
    if (launch.frame.spheres_in_film == 0) return 0;
    const int margin = launch.frame.film_margin;
    launch.frame.film_top = launch.frame.first_row - margin;

    Launch pass{.frame = launch.frame, .program = PROGRAM_FIND_SPHERES};
    rays::Frame& frame = pass.frame;
    frame.width += 2 * margin;
    frame.end_row += 2 * margin - frame.first_row;
    frame.first_row = 0;
    frame.sphere_sample = sample;
    const bool lit = rays_to_light(frame) > 0;
    const int pixels = frame.width * frame.end_row;
    frame.film_marks = lit ? pixels : 0;
    const std::size_t needed = sizeof(glm::vec4) * (pixels + frame.film_marks);
    if (bytes() < needed) {
        store_.reset();
        store_ = device_.make_store(needed);
    }
    launch.stores[STORE_FILM] = store_.get();
    pass.stores = launch.stores;

    frame.spheres_in_tiles = finds_in_tiles_ ? 1 : 0;
    double milliseconds = device_.cast(pass, canvas).kernel_ms;
    if (!lit) return milliseconds;
    frame.spheres_in_tiles = 0;
    pass.program = PROGRAM_LIGHT_SPHERES;
    milliseconds += device_.cast(pass, canvas).kernel_ms;
    pass.program = PROGRAM_SHADE_SPHERES;
    pass.volumes = launch.volumes;
    return milliseconds + device_.cast(pass, canvas).kernel_ms;
}

}  // namespace raylume
