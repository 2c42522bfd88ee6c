#include "io/scene_parts/path.h"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "io/builtins.h"
#include "io/environment_file.h"
#include "io/inputs.h"
#include "io/scene_parts/geometry.h"
#include "scene/error.h"
#include "scene/studios.h"

namespace raylume {
namespace {

constexpr int most_samples = 1 << 20;
constexpr int most_bounces = 1 << 20;
constexpr double brightest = 1e9;
constexpr double most_exposure_stops = 40;

auto number_within(double least, double greatest) {
    return [=](const JsonField& field) { return field.number(least, greatest); };
}

template <typename Enum, std::size_t count>
auto one_of(const std::array<std::string_view, count>& names) {
    return [&names](const JsonField& field) { return static_cast<Enum>(field.choice(names)); };
}

glm::dvec3 read_radiance(const JsonField& field) {
    const std::vector<JsonField> parts = field.tuple(3, "[r, g, b]");
    return {parts[0].number(0, brightest), parts[1].number(0, brightest), parts[2].number(0, brightest)};
}

Light read_light(const JsonField& field) {
    field.warn_of_keys_other_than({"kind", "direction", "follows_camera", "distance", "size", "colour", "strength"});
    Light light;
    read_optional(field, "kind", light.kind, one_of<LightKind>(light_kind_names));
    if (light.kind == LightKind::directional) light.size = 0;
    read_optional(field, "direction", light.direction, read_direction);
    read_optional(field, "follows_camera", light.follows_camera, &JsonField::boolean);
    read_optional(field, "distance", light.distance, read_length);
    read_optional(field, "size", light.size, number_within(0, 180));
    read_optional(field, "colour", light.colour, read_radiance);
    read_optional(field, "strength", light.strength, number_within(0, brightest));
    return light;
}

Environment read_environment(const JsonField& field, const std::filesystem::path& folder) {
    if (field.value().is_array()) return {.colour = read_radiance(field)};
    if (!field.value().is_string()) field.expected("[r, g, b] or the name of an image");
    const std::filesystem::path path =
        is_builtin(field.text()) ? std::filesystem::path(field.text()) : resolved(folder / field.text());
    try {
        return {.path = path, .image = open_environment(path)};
    } catch (const FileError& error) {
        field.fail(fmt::format("cannot be opened: {}", error.what()));
    }
}

}  // namespace

PathSettings read_path_settings(const JsonField& field, const std::filesystem::path& folder) {
    field.warn_of_keys_other_than({"samples", "bounces", "studio", "environment", "environment_tint",
                                   "environment_strength", "environment_turn", "lights", "surfaces", "tonemap",
                                   "denoise", "exposure", "aperture", "focus", "ground", "seed"});
    PathSettings settings;
    if (const auto studio = field.find("studio"))
        settings = with_studio({}, studio_names.at(studio->choice(studio_names)));
    if (const auto samples = field.find("samples")) {
        settings.samples = static_cast<int>(samples->whole(most_samples));
        if (settings.samples == 0) samples->expected("at least 1");
    }
    if (const auto bounces = field.find("bounces")) settings.bounces = static_cast<int>(bounces->whole(most_bounces));
    if (const auto seed = field.find("seed")) {
        settings.seed = static_cast<std::uint32_t>(seed->whole(std::numeric_limits<std::uint32_t>::max()));
    }
    if (const auto lights = field.find("lights")) {
        settings.lights.clear();
        for (const JsonField& light : lights->list(most_lights)) settings.lights.push_back(read_light(light));
    }
    read_optional(field, "surfaces", settings.surfaces, &JsonField::boolean);
    read_optional(field, "tonemap", settings.tonemap, one_of<Tonemap>(tonemap_names));
    read_optional(field, "denoise", settings.denoise, &JsonField::boolean);
    read_optional(field, "exposure", settings.exposure, number_within(-most_exposure_stops, most_exposure_stops));
    read_optional(field, "aperture", settings.aperture, number_within(0, 2));
    read_optional(field, "focus", settings.focus, read_length);
    read_optional(field, "ground", settings.ground, &JsonField::boolean);

    Environment& environment = settings.environment;
    if (const auto source = field.find("environment")) environment = read_environment(*source, folder);
    if (environment.image) read_optional(field, "environment_tint", environment.colour, read_radiance);
    read_optional(field, "environment_strength", environment.strength, number_within(0, brightest));
    read_optional(field, "environment_turn", environment.turn, number_within(-1e6, 1e6));
    return settings;
}

Medium read_medium(const JsonField& field) {
    field.warn_of_keys_other_than({"anisotropy", "roughness", "gloss", "emission"});
    Medium medium;
    read_optional(field, "anisotropy", medium.anisotropy, number_within(-1, 1));
    read_optional(field, "roughness", medium.roughness, number_within(0, 1));
    read_optional(field, "gloss", medium.gloss, number_within(0, 100));
    read_optional(field, "emission", medium.emission, number_within(0, brightest));
    return medium;
}

SphereMaterial read_sphere_material(const JsonField& field) {
    if (field.value().is_string()) return {.finish = one_of<Finish>(finish_names)(field)};
    field.warn_of_keys_other_than({"finish", "roughness", "refraction", "emission"});
    SphereMaterial material;
    read_optional(field, "finish", material.finish, one_of<Finish>(finish_names));
    read_optional(field, "roughness", material.roughness, number_within(0, 1));
    read_optional(field, "refraction", material.refraction, number_within(0.1, 10));
    read_optional(field, "emission", material.emission, number_within(0, brightest));
    return material;
}

Json path_settings_json(const PathSettings& settings,
                        const std::function<Json(const std::filesystem::path&)>& file_json) {
    const Environment& environment = settings.environment;
    Json json{{"samples", settings.samples},
              {"bounces", settings.bounces},
              {"environment", environment.path.empty() ? json_of(environment.colour) : file_json(environment.path)}};
    if (!environment.path.empty()) json["environment_tint"] = json_of(environment.colour);
    json.update({{"environment_strength", environment.strength},
                 {"environment_turn", environment.turn},
                 {"lights", Json::array()},
                 {"surfaces", settings.surfaces},
                 {"tonemap", tonemap_names.at(static_cast<std::size_t>(settings.tonemap))},
                 {"denoise", settings.denoise},
                 {"exposure", settings.exposure},
                 {"aperture", settings.aperture},
                 {"focus", settings.focus ? Json(*settings.focus) : Json()},
                 {"ground", settings.ground},
                 {"seed", settings.seed}});
    for (const Light& light : settings.lights) {
        json["lights"].push_back({{"kind", light_kind_names.at(static_cast<std::size_t>(light.kind))},
                                  {"direction", json_of(light.direction)},
                                  {"follows_camera", light.follows_camera},
                                  {"distance", light.distance},
                                  {"size", light.size},
                                  {"colour", json_of(light.colour)},
                                  {"strength", light.strength}});
    }
    return json;
}

Json medium_json(const Medium& medium) {
    return {{"anisotropy", medium.anisotropy},
            {"roughness", medium.roughness},
            {"gloss", medium.gloss},
            {"emission", medium.emission}};
}

Json sphere_material_json(const SphereMaterial& material) {
    return {{"finish", finish_names.at(static_cast<std::size_t>(material.finish))},
            {"roughness", material.roughness},
            {"refraction", material.refraction},
            {"emission", material.emission}};
}

void make_room_for_studio(nlohmann::json& root) {
    nlohmann::json& path = root["path"];
    if (!path.is_object()) return;
    for (const char* key : {"lights", "environment", "environment_tint", "environment_strength", "environment_turn"}) {
        path.erase(key);
    }
}

}  // namespace raylume
