#include <nlohmann/json.hpp>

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
#include "scene/error.h"

namespace raylume {
namespace {

Json path_json(const std::filesystem::path& data, const std::filesystem::path& scene_file) {
    if (is_builtin(data)) return data.string();
    const std::filesystem::path relative = resolved(data).lexically_relative(resolved(scene_file).parent_path());
    Json document = (is_builtin(relative) ? "." / relative : relative).generic_string();
    if (Json::parse(json_text(document)) != document) {
        throw FileError(scene_file, "cannot refer to " + data.string() + ", because that name is not UTF-8");
    }
    return document;
}

Json layer_json(const Layer& layer, const std::optional<std::filesystem::path>& scene_file) {
    Json document{{"path", scene_file ? path_json(layer.path, *scene_file) : Json(layer.path.string())}};
    if (layer.options.raw) document["raw"] = format_raw_layout(*layer.options.raw);
    if (layer.options.spacing) document["spacing"] = json_of(*layer.options.spacing);
    if (layer.options.cover) document["cover"] = cover_json(*layer.options.cover);
    if (layer.options.series) document["series"] = *layer.options.series;
    document.update({{"channel", layer.channel},
                     {"frame", layer.frame},
                     {"kind", volume_kind_names.at(static_cast<std::size_t>(layer.kind))},
                     {"visible", layer.visible},
                     {"step", layer.step},
                     {"shading", layer.shading},
                     {"density", layer.density},
                     {"brightness", layer.brightness},
                     {"iso", layer.iso},
                     {"material", material_json(layer.material)},
                     {"transfer", transfer_json(layer.transfer)}});
    write_filtering(layer, document);
    document["medium"] = medium_json(layer.medium);
    return document;
}

Json spheres_json(const SphereGroup& group, const std::optional<std::filesystem::path>& scene_file) {
    if (const auto* atoms = std::get_if<Atoms>(&group)) {
        return atoms_json(*atoms, scene_file ? path_json(atoms->path, *scene_file) : Json(atoms->path.string()));
    }
    if (const auto* random = std::get_if<RandomSpheres>(&group)) {
        return {{"random", random->count},
                {"seed", random->seed},
                {"radius", {random->least_radius, random->greatest_radius}}};
    }
    Json list = Json::array();
    for (const auto& [centre, radius, colour] : std::get<std::vector<Sphere>>(group)) {
        list.push_back({centre.x, centre.y, centre.z, radius, colour.r, colour.g, colour.b});
    }
    return {{"list", std::move(list)}};
}

}  // namespace

Json camera_json(const Camera& camera) {
    // An `up` along the line of sight would be refused when read; the one that is drawn with stands in for it.
    const glm::dmat3 axes(camera.inverse_view());
    const bool usable = glm::length(glm::cross(glm::normalize(camera.up), axes[2])) > 1e-11;
    Json document{{"position", json_of(camera.position)},
                  {"target", json_of(camera.target)},
                  {"up", json_of(usable ? camera.up : axes[1])}};
    if (camera.height) document["height"] = *camera.height;
    if (!camera.height || camera.fov != Camera().fov) document["fov"] = camera.fov;
    return document;
}

Json transfer_json(const TransferFunction& transfer) {
    Json document{{"unit", transfer.unit},
                  {"offset", transfer.offset},
                  {"scale", transfer.scale},
                  {"points", Json::array()},
                  {"gradient", Json::array()}};
    for (const auto& [value, colour, opacity] : transfer.points) {
        document["points"].push_back({value, colour.r, colour.g, colour.b, opacity});
    }
    for (const auto& [magnitude, factor] : transfer.gradient) document["gradient"].push_back({magnitude, factor});
    return document;
}

Json material_json(const Material& material) {
    return {{"ambient", material.ambient},
            {"diffuse", material.diffuse},
            {"specular", material.specular},
            {"shininess", material.shininess}};
}

Json scene_json(const Scene& scene, const std::optional<std::filesystem::path>& scene_file) {
    Json document{{"version", scene_version},
                  {"mode", mode_names.at(static_cast<std::size_t>(scene.mode))},
                  {"background", scene.background ? json_of(*scene.background) : Json()},
                  {"camera", camera_json(scene.camera)},
                  {"volumes", Json::array()},
                  {"spheres", Json::array()},
                  {"clip", Json::array()}};
    for (const Layer& layer : scene.volumes) document["volumes"].push_back(layer_json(layer, scene_file));
    write_cuts(scene, document);
    write_slices(scene, document);
    document["shadows"] = shadows_json(scene.shadows);
    for (const SphereGroup& group : scene.spheres) {
        document["spheres"].push_back(spheres_json(group, scene_file));
        document["spheres"].back()["material"] = sphere_material_json(group.material);
    }
    document["path"] = path_settings_json(scene.path, [&](const std::filesystem::path& file) {
        return scene_file ? path_json(file, *scene_file) : Json(file.string());
    });
    for (const ClipPlane& plane : scene.clip) {
        document["clip"].push_back({{"point", json_of(plane.point)}, {"normal", json_of(plane.normal)}});
    }
    document["annotations"] = annotations_json(scene.annotations);
    document["animation"] = animation_json(scene, scene_file);
    return document;
}

void write_scene(const Scene& scene, OutputFile& file) { file.write(json_text(scene_json(scene, file.path()))); }

}  // namespace raylume
