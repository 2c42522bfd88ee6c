#include "render/path/light_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "render/rays/path/layout.h"
#include "scene/colour.h"
#include "scene/error.h"

namespace raylume {
namespace {

static_assert(static_cast<int>(Finish::diffuse) == FINISH_DIFFUSE && static_cast<int>(Finish::metal) == FINISH_METAL &&
              static_cast<int>(Finish::glass) == FINISH_GLASS && static_cast<int>(Finish::emissive) == FINISH_EMISSIVE);

/// In radii of the scene. A directional light is a sphere this far away.
constexpr double farthest_light = 1e4;

/// In degrees. Floats could not tell the directions within a narrower light apart.
constexpr double narrowest_light = 0.1;

constexpr double brightest = 1e20;

/// A sphere that gives light, in scene space.
struct Source {
    glm::dvec3 centre;
    double radius;
    glm::dvec3 radiance;

    /// The squared sine of half the angle that it fills, seen from a place.
    [[nodiscard]] double cover_from(const glm::dvec3& place) const {
        return radius * radius / std::max(glm::dot(centre - place, centre - place), radius * radius);
    }
    [[nodiscard]] double solid_angle() const { return 2 * std::numbers::pi * (1 - std::sqrt(1 - cover_from({}))); }
};

glm::vec3 narrowed(const glm::dvec3& radiance) { return glm::clamp(radiance, 0.0, brightest); }

std::vector<Source> lights_of(const Scene& scene) {
    if (scene.path.lights.size() > most_lights) {
        throw Error(fmt::format("{} lights are more than {}", scene.path.lights.size(), most_lights));
    }
    const glm::dmat3 camera(scene.camera.inverse_view());
    std::vector<Source> sources;
    for (const Light& light : scene.path.lights) {
        const glm::dvec3 direction = light.follows_camera ? camera * light.direction : light.direction;
        const double sine = std::sin(glm::radians(std::clamp(light.size, narrowest_light, 180.0)) / 2);
        const glm::dvec3 radiance = light.colour * (light.strength / (sine * sine));
        if (!(luminance(radiance) > 0 && glm::length(direction) > 0)) continue;
        const double outside = 1 / std::max(1 - sine, 1 / farthest_light);
        const double distance = light.kind == LightKind::area
                                    ? std::min(std::max(light.distance, outside), farthest_light)
                                    : farthest_light;
        sources.push_back({glm::normalize(direction) * distance, sine * distance, narrowed(radiance)});
    }
    return sources;
}

/// All the emissive spheres, or none if they are too many.
std::vector<Source> lamps_of(const Scene& scene, const SceneSpace& space) {
    const std::vector<ClipPlane> planes = cutting_planes(scene);
    std::vector<Source> lamps;
    std::int64_t count = 0;
    for (const SphereGroup& group : scene.spheres) {
        if (group.material.finish != Finish::emissive || group.material.emission <= 0) continue;
        const ShownSpheres shown = shown_spheres(group);
        count += shown.count;
        if (count > LightStore::most_lamps) return {};
        for (std::int64_t i = 0; i < shown.count; ++i) {
            const Sphere sphere = shown.at(i);
            const auto removes = [&](const ClipPlane& plane) {
                return glm::dot(sphere.centre - plane.point, plane.normal) > 0;
            };
            if (std::ranges::any_of(planes, removes)) continue;
            lamps.push_back({space.point(sphere.centre), sphere.radius / space.radius,
                             narrowed(linear_from_srgb(sphere.colour) * group.material.emission)});
        }
    }
    return lamps;
}

/// What a lamp gives, on average, to a place that is half the scene's radius away.
double mean_power(const std::vector<Source>& lamps) {
    double sum = 0;
    for (const Source& lamp : lamps) {
        sum += luminance(lamp.radiance) * std::numbers::pi * std::min(4 * lamp.radius * lamp.radius, 1.0);
    }
    return lamps.empty() ? 0 : sum / static_cast<double>(lamps.size());
}

glm::vec4 ground_of(const Scene& scene, const SceneSpace& space, const std::vector<Source>& lights, double from_sky) {
    const Box box = bounds(scene);
    if (!scene.path.ground || !(box.diagonal() > 0)) return glm::vec4(0);
    const glm::dvec3 middle(0, 0, space.point(box.low).z - 1e-5);
    double radiance = from_sky;
    for (const Source& light : lights) {
        // The second term stands for a light that the horizon cuts.
        const double cover = light.cover_from(middle);
        const double rise = glm::normalize(light.centre - middle).z;
        radiance += luminance(light.radiance) * cover * std::max({rise, (rise + std::sqrt(cover)) / 4, 0.0});
    }
    const bool seen = scene.camera.height || space.point(scene.camera.position).z > middle.z;
    return radiance > 1 / brightest && seen ? glm::vec4(middle.z, 1, 1 / radiance, 0) : glm::vec4(0);
}

}  // namespace

void LightStore::upload(const Scene& scene, const std::vector<glm::vec4>& lights, rays::PathFrame& path) {
    std::vector<glm::vec4> materials;
    materials.reserve(scene.spheres.size());
    for (const SphereGroup& group : scene.spheres) {
        const SphereMaterial& material = group.material;
        materials.emplace_back(static_cast<int>(material.finish), std::clamp(material.roughness, 0.0, 1.0),
                               std::clamp(material.refraction, 0.1, 10.0),
                               std::clamp(material.emission, 0.0, brightest));
    }

    const auto vectors_for = [](const auto& items) {
        return static_cast<int>((std::span(items).size_bytes() + sizeof(glm::vec4) - 1) / sizeof(glm::vec4));
    };
    const auto write = [&](const auto& items, int first) {
        if (!items.empty()) store_->write(std::as_bytes(std::span(items)), first * sizeof(glm::vec4));
    };
    path.first_choice = FIRST_LIGHT + 2 * static_cast<int>(most_lights + most_lamps);
    path.first_texel = path.first_choice + (tables_ ? vectors_for(tables_->running_sums) : 0);
    path.first_material = path.first_texel + (tables_ ? vectors_for(tables_->texels) : 0);
    const std::size_t needed = (path.first_material + materials.size()) * sizeof(glm::vec4);
    const bool fresh = bytes() != needed;
    try {
        if (fresh) {
            store_.reset();
            store_ = device_.make_store(needed);
        }
        if (fresh && tables_) {
            write(tables_->running_sums, path.first_choice);
            write(tables_->texels, path.first_texel);
        }
        if (fresh || lights != lights_) write(lights_ = lights, FIRST_LIGHT);
        if (fresh || materials != materials_) write(materials_ = materials, path.first_material);
    } catch (...) {
        store_.reset();
        throw;
    }
}

void LightStore::prepare(const Scene& scene, const SceneSpace& space, Launch& launch) {
    const Environment& environment = scene.path.environment;
    if (environment.image != image_) {
        store_.reset();
        tables_ = environment.image ? std::optional(EnvironmentTables(*environment.image)) : std::nullopt;
        image_ = environment.image;
    }
    const glm::dvec3 tint = environment.colour * environment.strength;
    const glm::dvec3 sky = tables_ ? tint * tables_->mean : tint;
    const std::vector<Source> lights = lights_of(scene);
    const std::vector<Source> lamps = lamps_of(scene, space);

    // Shadow rays are shared out by the light that each source sends to the centre.
    constexpr double all_around = 4 * std::numbers::pi;
    constexpr double least_excess = 0.02;
    const double sky_power =
        tables_ && tables_->excess > least_excess ? luminance(sky) * tables_->excess * all_around : 0;
    const double lamp_power = mean_power(lamps);
    glm::dvec3 from_lights(0);
    for (const Source& light : lights) from_lights += light.radiance * light.solid_angle();
    const double power = sky_power + luminance(from_lights) + lamp_power * static_cast<double>(lamps.size());

    std::vector<glm::vec4> records;
    const auto record = [&](const Source& source, double own_power) {
        records.emplace_back(source.centre, source.radius * source.radius);
        records.emplace_back(source.radiance, own_power / power);
    };
    for (const Source& light : lights) record(light, luminance(light.radiance) * light.solid_angle());
    for (const Source& lamp : lamps) {
        if (lamp_power > 0) record(lamp, lamp_power);
    }

    rays::PathFrame& path = launch.frame.path;
    upload(scene, records, path);
    launch.stores[STORE_LIGHTS] = store_.get();
    path.light_count = static_cast<int>(lights.size());
    path.lamp_count = static_cast<int>(records.size() / 2 - lights.size());
    path.environment =
        glm::vec4(narrowed(tables_ ? tint * tables_->scale : tint), sky_power > 0 ? sky_power / power : 0);
    path.environment_width = tables_ ? tables_->width : 0;
    path.environment_height = tables_ ? tables_->height : 0;
    path.turn = glm::vec4(std::cos(glm::radians(environment.turn)), std::sin(glm::radians(environment.turn)), 0, 0);
    path.ambient = glm::vec4(narrowed(sky + from_lights / all_around), 0);
    path.ground = ground_of(scene, space, lights, luminance(tables_ ? tint * tables_->from_above : tint));
}

}  // namespace raylume
