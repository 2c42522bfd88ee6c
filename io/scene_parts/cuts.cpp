#include "io/scene_parts/cuts.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/scene_json.h"
#include "io/scene_parts/geometry.h"
#include "scene/cut_edits.h"

namespace raylume {
namespace {

constexpr std::array<std::string_view, 2> side_names{"inside", "outside"};
constexpr std::size_t most_mask_labels = 65536;

/// In heights of the picture.
constexpr double farthest_place = 1e6;
constexpr double greatest_scale = 1e12;

/// A side that is not given is the scene's.
Box read_crop(const JsonField& field, const Scene& scene) {
    field.warn_of_keys_other_than({"low", "high"});
    Box crop = bounds(scene);
    if (crop.empty() || field.find("low")) crop.low = read_point(field.at("low"));
    if (bounds(scene).empty() || field.find("high")) crop.high = read_point(field.at("high"));
    if (glm::any(glm::greaterThan(crop.low, crop.high))) field.fail("must have 'low' below 'high' along every axis");
    return crop;
}

Lasso read_lasso(const JsonField& field) {
    field.warn_of_keys_other_than({"camera", "outline", "erase"});
    Lasso lasso{.camera = read_whole_camera(field.at("camera"))};
    const JsonField outline = field.at("outline");
    for (const JsonField& point : outline.list(most_lasso_points)) {
        const std::vector<JsonField> parts = point.tuple(2, "[right, up]");
        lasso.outline.emplace_back(parts[0].number(-farthest_place, farthest_place),
                                   parts[1].number(-farthest_place, farthest_place));
    }
    if (lasso.outline.size() < 3) outline.fail("must have three points or more");
    if (const auto erased = field.find("erase")) lasso.keeps_inside = erased->choice(side_names) == 1;
    return lasso;
}

glm::dvec3 read_scale(const JsonField& field) {
    const glm::dvec3 scale = field.value().is_number() ? glm::dvec3(field.number()) : read_point(field);
    for (const double factor : {scale.x, scale.y, scale.z}) {
        if (std::abs(factor) < 1 / greatest_scale || std::abs(factor) > greatest_scale) {
            field.fail(fmt::format("must have factors from {:g} to {:g}, or their negatives", 1 / greatest_scale,
                                   greatest_scale));
        }
    }
    return scale;
}

Transform read_transform(const JsonField& field) {
    field.warn_of_keys_other_than({"scale", "rotation", "translation"});
    Transform transform;
    read_optional(field, "scale", transform.scale, read_scale);
    read_optional(field, "rotation", transform.rotation, read_point);
    read_optional(field, "translation", transform.translation, read_point);
    return transform;
}

Mask read_mask(const JsonField& field, std::size_t layers) {
    field.warn_of_keys_other_than({"layer", "labels", "invert"});
    Mask mask{.layer = field.at("layer").whole(layers - 1)};
    if (const auto labels = field.find("labels")) {
        for (const JsonField& item :
             labels->value().is_number() ? std::vector{*labels} : labels->list(most_mask_labels)) {
            const double label = item.number(-0x1p62, 0x1p62);
            if (label != std::round(label)) item.expected("a whole number");
            mask.labels.push_back(item.value().get<std::int64_t>());
        }
    }
    read_optional(field, "invert", mask.inverted, &JsonField::boolean);
    return mask;
}

Json lasso_json(const Lasso& lasso) {
    Json outline = Json::array();
    for (const glm::dvec2& place : lasso.outline) outline.push_back({place.x, place.y});
    return {{"erase", side_names.at(lasso.keeps_inside ? 1 : 0)},
            {"camera", camera_json(lasso.camera)},
            {"outline", std::move(outline)}};
}

}  // namespace

void read_cuts(const JsonField& root, Scene& scene) {
    const std::vector<JsonField> volumes = list_at(root, "volumes", most_layers);
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        Layer& layer = scene.volumes[i];
        read_optional(volumes[i], "transform", layer.transform, read_transform);
        read_optional(volumes[i], "near_atoms", layer.near_atoms, read_length);
        if (const auto mask = volumes[i].find("mask")) layer.mask = read_mask(*mask, volumes.size());
    }
    const std::optional<JsonField> cuts = root.find("cuts");
    if (!cuts) return;
    cuts->warn_of_keys_other_than({"crop", "faces", "lassos"});
    if (const auto crop = cuts->find("crop")) scene.cuts.crop = read_crop(*crop, scene);
    read_optional(*cuts, "faces", scene.cuts.faces, &JsonField::boolean);
    for (const JsonField& lasso : list_at(*cuts, "lassos", most_lassos)) scene.cuts.lassos.push_back(read_lasso(lasso));
}

void write_cuts(const Scene& scene, Json& root) {
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        const Layer& layer = scene.volumes[i];
        Json& volume = root["volumes"][i];
        volume["transform"] = {{"scale", json_of(layer.transform.scale)},
                               {"rotation", json_of(layer.transform.rotation)},
                               {"translation", json_of(layer.transform.translation)}};
        if (const std::optional<Mask>& mask = layer.mask) {
            volume["mask"] = {{"layer", mask->layer}, {"labels", mask->labels}, {"invert", mask->inverted}};
        }
        if (layer.near_atoms) volume["near_atoms"] = *layer.near_atoms;
    }
    const std::optional<Box>& crop = scene.cuts.crop;
    Json& cuts =
        root["cuts"] = {{"crop", crop ? Json{{"low", json_of(crop->low)}, {"high", json_of(crop->high)}} : Json()},
                        {"faces", scene.cuts.faces},
                        {"lassos", Json::array()}};
    for (const Lasso& lasso : scene.cuts.lassos) cuts["lassos"].push_back(lasso_json(lasso));
}

void drop_cuts_for_another_scan(const JsonField& root, nlohmann::json& copy) {
    constexpr std::string_view reason = "is left out, since it belongs to places in another scan";
    if (const std::optional<JsonField> cuts = root.find("cuts")) {
        for (const char* key : {"crop", "lassos"}) {
            const std::optional<JsonField> field = cuts->find(key);
            if (field && !field->value().empty()) field->warn(reason);
            copy["cuts"].erase(key);
        }
    }
    const std::vector<JsonField> volumes = list_at(root, "volumes", most_layers);
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        const std::optional<JsonField> transform = volumes[i].find("transform");
        if (transform && read_transform(*transform) != Transform()) transform->warn(reason);
        copy["volumes"][i].erase("transform");
    }
}

}  // namespace raylume
