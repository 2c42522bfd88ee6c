#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "io/builtins.h"
#include "io/raw_layout.h"
#include "io/scene_json.h"
#include "io/scene_parts/animation.h"
#include "io/scene_parts/annotations.h"
#include "io/scene_parts/atoms.h"
#include "io/scene_parts/cuts.h"
#include "io/scene_parts/filtering.h"
#include "io/scene_parts/geometry.h"
#include "io/scene_parts/path.h"
#include "io/scene_parts/shadows.h"
#include "io/scene_parts/slices.h"
#include "scene/default_camera.h"
#include "scene/default_look.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr double shortest_step = 0.001;
constexpr double longest_step = 1000;

double any_number(const JsonField& field) { return field.number(); }

Mode read_mode(const JsonField& field) { return static_cast<Mode>(field.choice(mode_names)); }

/// The parts of a camera that a file gives.
struct CameraKeys {
    std::optional<glm::dvec3> position;
    std::optional<glm::dvec3> target;
    std::optional<glm::dvec3> up;
    std::optional<double> fov;
    std::optional<double> height;
};

CameraKeys read_camera_keys(const JsonField& field) {
    field.warn_of_keys_other_than({"position", "target", "up", "fov", "height"});
    CameraKeys keys;
    read_optional(field, "position", keys.position, read_point);
    read_optional(field, "target", keys.target, read_point);
    read_optional(field, "up", keys.up, read_direction);
    read_optional(field, "height", keys.height, read_length);
    read_optional(field, "fov", keys.fov, &JsonField::positive);
    if (keys.fov >= 180) field.at("fov").expected("below 180");
    return keys;
}

Camera complete_camera(const JsonField& field, const CameraKeys& keys, const Scene& scene, double aspect) {
    Camera camera = keys.position ? Camera{.position = *keys.position, .target = bounds(scene).centre()}
                                  : default_camera(scene, aspect);
    if (keys.fov) {
        camera.fov = *keys.fov;
        camera.height.reset();
        if (!keys.position) camera = fitted(camera, bounds(scene), aspect);
    }
    if (keys.height) camera.height = keys.height;
    camera.target = keys.target.value_or(camera.target);
    camera.up = keys.up.value_or(camera.up);

    const glm::dvec3 sight = camera.target - camera.position;
    if (glm::length(sight) == 0) field.fail("has its position at its target, and so looks nowhere");
    if (glm::length(glm::cross(glm::normalize(sight), glm::normalize(camera.up))) < 1e-12) {
        if (keys.up) field.at("up").fail("lies along the line from the position to the target");
        camera.up = camera.inverse_view()[1];
    }
    return camera;
}

ClipPlane read_clip_plane(const JsonField& field) {
    field.warn_of_keys_other_than({"point", "normal"});
    ClipPlane plane{.normal = read_direction(field.at("normal"))};
    read_optional(field, "point", plane.point, read_point);
    return plane;
}

std::vector<Sphere> read_sphere_list(const JsonField& field) {
    std::vector<Sphere> spheres;
    for (const JsonField& item : field.list(most_spheres)) {
        const std::vector<JsonField> parts = item.tuple(7, "[x, y, z, radius, r, g, b]");
        spheres.push_back({point_of(parts), read_length(parts[3]), colour_of(std::span(parts).subspan(4))});
    }
    return spheres;
}

RandomSpheres read_random_spheres(const JsonField& field) {
    RandomSpheres random{.count = static_cast<std::int64_t>(field.at("random").whole(most_spheres))};
    if (const auto seed = field.find("seed")) random.seed = seed->whole(std::numeric_limits<std::uint64_t>::max());
    if (const auto radius = field.find("radius")) {
        const std::vector<JsonField> ends = radius->tuple(2, "[least, greatest]");
        random.least_radius = read_length(ends[0]);
        random.greatest_radius = read_length(ends[1]);
        if (random.least_radius > random.greatest_radius) radius->expected("[least, greatest]");
    }
    return random;
}

SphereGroup read_sphere_group(const JsonField& field, const std::filesystem::path& folder, OpenedVolumes& files) {
    if (field.find("path")) return read_atoms(field, folder, files);
    const std::optional<JsonField> list = field.find("list");
    if (list.has_value() == field.find("random").has_value()) field.fail("must have either 'list', 'random' or 'path'");
    if (list) {
        field.warn_of_keys_other_than({"list", "material"});
        return read_sphere_list(*list);
    }
    field.warn_of_keys_other_than({"random", "seed", "radius", "material"});
    return read_random_spheres(field);
}

std::vector<GradientPoint> read_gradient_points(const JsonField& field) {
    std::multimap<double, double> factors;
    for (const JsonField& item : field.list(most_transfer_points)) {
        const std::vector<JsonField> parts = item.tuple(2, "[magnitude, factor]");
        factors.emplace(parts[0].number(), parts[1].number(0, 1));
    }
    std::vector<GradientPoint> points;
    points.reserve(factors.size());
    for (const auto& [magnitude, factor] : factors) points.push_back({magnitude, factor});
    return points;
}

RawLayout read_raw_layout(const JsonField& field) {
    const std::string text = field.text();
    try {
        return parse_raw_layout(text);
    } catch (const Error& error) {
        field.fail(fmt::format("is wrong: {}", error.what()));
    }
}

glm::dvec3 read_spacing(const JsonField& field) {
    const std::vector<JsonField> parts = field.tuple(3, "[x, y, z]");
    return {read_length(parts[0]), read_length(parts[1]), read_length(parts[2])};
}

/// Reads what says which voxels a layer shows, and opens them.
Layer open_layer(const JsonField& field, const std::filesystem::path& folder, OpenedVolumes& volumes) {
    Layer layer;
    const JsonField path = field.at("path");
    layer.path = is_builtin(path.text()) ? std::filesystem::path(path.text()) : folder / path.text();
    read_optional(field, "raw", layer.options.raw, read_raw_layout);
    read_optional(field, "spacing", layer.options.spacing, read_spacing);
    read_optional(field, "cover", layer.options.cover, read_cover);
    read_optional(field, "series", layer.options.series, &JsonField::text);
    try {
        volumes.open(layer);
    } catch (const FileError& error) {
        path.fail(fmt::format("cannot be opened: {}", error.what()));
    }

    const VolumeInfo& info = layer.voxels->info();
    const auto index_below = [](std::int64_t count) {
        return [count](const JsonField& index) {
            return static_cast<std::int64_t>(index.whole(static_cast<std::uint64_t>(count - 1)));
        };
    };
    read_optional(field, "channel", layer.channel, index_below(info.channels));
    read_optional(field, "frame", layer.frame, index_below(info.frames));
    layer.kind = default_kind(info, layer.channel);
    if (const auto kind = field.find("kind")) {
        layer.kind = static_cast<VolumeKind>(kind->choice(volume_kind_names));
        if (layer.kind == VolumeKind::rgb && layer.channel + 3 > info.channels) {
            kind->fail(fmt::format("is \"rgb\", which takes three channels from channel {} on, but the volume has {}",
                                   layer.channel, info.channels));
        }
    }
    return layer;
}

Layer read_layer(const JsonField& field, const std::filesystem::path& folder, Mode mode, const SceneLoading& loading) {
    field.warn_of_keys_other_than({"path",     "raw",        "spacing", "series",  "cover",      "iso_sigma",
                                   "channel",  "frame",      "kind",    "visible", "step",       "transform",
                                   "mask",     "near_atoms", "shading", "density", "brightness", "iso",
                                   "material", "transfer",   "slice",   "cubic",   "shell",      "medium"});
    Layer layer = open_layer(field, folder, loading.volumes);

    const std::optional<JsonField> transfer = field.find("transfer");
    if (const auto points = transfer ? transfer->find("points") : std::nullopt) {
        layer.transfer = {read_transfer_points(*points), layer.voxels->info().smallest_spacing()};
    } else {
        const auto choose = field.find("kind") ? with_default_look : with_default_kind_and_look;
        layer = choose(layer, mode, loading.progress);
    }
    if (transfer) read_transfer_settings(*transfer, layer.transfer);
    layer.iso = default_iso(layer.transfer);

    read_optional(field, "iso", layer.iso, any_number);
    read_level_in_sigma(field, layer, loading.progress);
    read_optional(field, "visible", layer.visible, &JsonField::boolean);
    read_optional(field, "shading", layer.shading, &JsonField::boolean);
    read_optional(field, "density", layer.density, &JsonField::not_negative);
    read_optional(field, "brightness", layer.brightness, &JsonField::not_negative);
    read_optional(field, "material", layer.material, read_material);
    if (const auto step = field.find("step")) layer.step = step->number(shortest_step, longest_step);
    read_filtering(field, layer);
    read_optional(field, "medium", layer.medium, read_medium);
    return layer;
}

}  // namespace

Camera read_whole_camera(const JsonField& field) {
    CameraKeys keys = read_camera_keys(field);
    keys.position = read_point(field.at("position"));
    return complete_camera(field, keys, {}, 1);
}

void check_version(const JsonField& root, std::uint64_t known, std::string_view what) {
    const JsonField field = root.at("version");
    if (field.number() > static_cast<double>(known)) {
        field.fail(fmt::format("is {}, but this raylume reads {} up to version {}: a newer raylume wrote the file",
                               field.number(), what, known));
    }
    if (field.number() != static_cast<double>(known)) field.expected(std::to_string(known));
}

void check_scene_version(const JsonField& root) {
    if (root.find("presets")) root.fail("holds presets, not a scene: give it to --preset");
    check_version(root, scene_version, "scenes");
}

std::vector<TransferPoint> read_transfer_points(const JsonField& field) {
    std::multimap<double, TransferPoint> by_value;  // Two points at one value keep their order.
    for (const JsonField& item : field.list(most_transfer_points)) {
        const std::vector<JsonField> parts = item.tuple(5, "[value, r, g, b, opacity]");
        const TransferPoint point{parts[0].number(), colour_of(std::span(parts).subspan(1)), parts[4].number(0, 1)};
        by_value.emplace(point.value, point);
    }
    std::vector<TransferPoint> points;
    points.reserve(by_value.size());
    for (const auto& [value, point] : by_value) points.push_back(point);
    return points;
}

Material read_material(const JsonField& field) {
    field.warn_of_keys_other_than({"ambient", "diffuse", "specular", "shininess"});
    Material material;
    read_optional(field, "ambient", material.ambient, &JsonField::not_negative);
    read_optional(field, "diffuse", material.diffuse, &JsonField::not_negative);
    read_optional(field, "specular", material.specular, &JsonField::not_negative);
    read_optional(field, "shininess", material.shininess, &JsonField::not_negative);
    return material;
}

void read_transfer_settings(const JsonField& field, TransferFunction& transfer) {
    field.warn_of_keys_other_than({"points", "unit", "offset", "scale", "gradient"});
    read_optional(field, "unit", transfer.unit, read_length);
    read_optional(field, "offset", transfer.offset, any_number);
    read_optional(field, "scale", transfer.scale, any_number);
    read_optional(field, "gradient", transfer.gradient, read_gradient_points);
}

ScenePart read_scene(const std::filesystem::path& path, const SceneLoading& loading) {
    return read_scene(JsonFile(path, loading.warnings), loading);
}

ScenePart read_scene(const JsonFile& file, const SceneLoading& loading) {
    const JsonField root = file.root();
    check_scene_version(root);
    root.warn_of_keys_other_than({"version", "mode", "background", "camera", "volumes", "spheres", "clip", "shadows",
                                  "cuts", "slices", "annotations", "animation", "path"});

    Scene scene;
    read_optional(root, "shadows", scene.shadows, read_shadows);
    read_optional(root, "mode", scene.mode, read_mode);
    read_optional(root, "annotations", scene.annotations, read_annotations);
    if (const auto background = root.find("background")) {
        scene.background = colour_of(background->tuple(3, "[r, g, b] or null"));
    }
    for (const JsonField& plane : list_at(root, "clip", most_clip_planes)) scene.clip.push_back(read_clip_plane(plane));
    std::int64_t spheres = 0;
    for (const JsonField& group : list_at(root, "spheres", most_sphere_groups)) {
        scene.spheres.push_back(read_sphere_group(group, resolved(file.path()).parent_path(), loading.volumes));
        read_optional(group, "material", scene.spheres.back().material, read_sphere_material);
        // Before any is made for the camera's sake, and in keyframes too. Atoms count once their look is known.
        if (!group.find("path")) spheres += sphere_count(scene.spheres.back());
        if (spheres > most_spheres) {
            root.at("spheres").fail(fmt::format("come to {}, but the limit is {}", spheres, most_spheres));
        }
    }
    if (const auto path = root.find("path"))
        scene.path = read_path_settings(*path, resolved(file.path()).parent_path());
    const std::optional<JsonField> camera = root.find("camera");
    const CameraKeys camera_keys = camera ? read_camera_keys(*camera) : CameraKeys{};

    // Volumes come last, so that a slip in the rest is reported before any long load.
    std::size_t visible = 0;
    for (const JsonField& volume : list_at(root, "volumes", most_layers)) {
        scene.volumes.push_back(
            read_layer(volume, resolved(file.path()).parent_path(), loading.mode.value_or(scene.mode), loading));
        if (scene.volumes.back().visible && ++visible > most_visible_layers) {
            root.at("volumes").fail(fmt::format("has more than the limit of {} visible ones", most_visible_layers));
        }
    }
    read_cuts(root, scene);
    read_slices(root, scene);
    if (camera) scene.camera = complete_camera(*camera, camera_keys, scene, loading.aspect);
    if (!camera && root.find("animation")) scene.camera = default_camera(scene, loading.aspect);
    scene.animation = read_animation(file, scene, loading);
    return {std::move(scene), root.find("mode").has_value(), camera.has_value()};
}

}  // namespace raylume
