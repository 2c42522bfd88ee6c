#include "io/scene_parts/slices.h"

#include <nlohmann/json.hpp>

#include "io/scene_json.h"
#include "io/scene_parts/geometry.h"
#include "scene/box.h"

namespace raylume {
namespace {

std::array<double, 2> read_pair(const JsonField& field, std::string_view shape) {
    const std::vector<JsonField> parts = field.tuple(2, shape);
    return {parts[0].number(-farthest_coordinate, farthest_coordinate),
            parts[1].number(-farthest_coordinate, farthest_coordinate)};
}

SliceFraming read_framing(const JsonField& field) {
    field.warn_of_keys_other_than({"zoom", "pan"});
    SliceFraming framing;
    if (const auto zoom = field.find("zoom")) framing.zoom = zoom->number(1e-3, 1e6);
    if (const auto pan = field.find("pan")) {
        const auto [right, up] = read_pair(*pan, "[right, up]");
        framing.pan = {right, up};
    }
    return framing;
}

Slices read_views(const JsonField& field) {
    field.warn_of_keys_other_than({"shown", "beside", "crosshair", "normal", "thickness", "slab", "smooth", "framing"});
    Slices slices;
    if (const auto shown = field.find("shown"))
        slices.shown = static_cast<SlicePlane>(shown->choice(slice_plane_names));
    if (const auto slab = field.find("slab")) slices.slab = static_cast<SlabMode>(slab->choice(slab_mode_names));
    if (const auto thickness = field.find("thickness")) slices.thickness = thickness->number(0, farthest_coordinate);
    read_optional(field, "beside", slices.beside, &JsonField::boolean);
    read_optional(field, "crosshair", slices.crosshair, read_point);
    read_optional(field, "normal", slices.oblique_normal, read_direction);
    read_optional(field, "smooth", slices.smooth, &JsonField::boolean);
    if (const auto framing = field.find("framing")) {
        framing->warn_of_keys_other_than({"axial", "coronal", "sagittal", "oblique"});
        for (std::size_t plane = 0; plane < slices.framing.size(); ++plane) {
            read_optional(*framing, slice_plane_names.at(plane), slices.framing[plane], read_framing);
        }
    }
    return slices;
}

SliceLook read_look(const JsonField& field) {
    field.warn_of_keys_other_than({"window", "colour", "opacity", "transfer_colours", "outline"});
    SliceLook look;
    if (const auto window = field.find("window")) look.window = read_pair(*window, "[darkest, brightest]");
    if (const auto colour = field.find("colour")) look.colour = colour_of(colour->tuple(3, "[r, g, b]"));
    if (const auto opacity = field.find("opacity")) look.opacity = opacity->number(0, 1);
    read_optional(field, "transfer_colours", look.transfer_colours, &JsonField::boolean);
    read_optional(field, "outline", look.outline, &JsonField::boolean);
    return look;
}

Json views_json(const Slices& slices) {
    Json document{
        {"shown", slices.shown ? Json(slice_plane_names.at(static_cast<std::size_t>(*slices.shown))) : Json()},
        {"beside", slices.beside},
        {"crosshair", slices.crosshair ? json_of(*slices.crosshair) : Json()},
        {"normal", json_of(slices.oblique_normal)},
        {"thickness", slices.thickness},
        {"slab", slab_mode_names.at(static_cast<std::size_t>(slices.slab))},
        {"smooth", slices.smooth}};
    for (std::size_t plane = 0; plane < slices.framing.size(); ++plane) {
        const auto& [zoom, pan] = slices.framing[plane];
        document["framing"][std::string(slice_plane_names.at(plane))] = {{"zoom", zoom}, {"pan", {pan.x, pan.y}}};
    }
    return document;
}

Json look_json(const SliceLook& look) {
    return {{"window", look.window ? Json(*look.window) : Json()},
            {"colour", look.colour ? json_of(*look.colour) : Json()},
            {"opacity", look.opacity ? Json(*look.opacity) : Json()},
            {"transfer_colours", look.transfer_colours},
            {"outline", look.outline}};
}

}  // namespace

void read_slices(const JsonField& root, Scene& scene) {
    read_optional(root, "slices", scene.slices, read_views);
    const std::vector<JsonField> volumes = list_at(root, "volumes", most_layers);
    for (std::size_t i = 0; i < volumes.size(); ++i)
        read_optional(volumes[i], "slice", scene.volumes.at(i).slice, read_look);
}

void write_slices(const Scene& scene, Json& root) {
    if (scene.slices != Slices()) root["slices"] = views_json(scene.slices);
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        if (scene.volumes[i].slice != SliceLook()) root["volumes"][i]["slice"] = look_json(scene.volumes[i].slice);
    }
}

void drop_slice_places(nlohmann::json& root) {
    const auto slices = root.find("slices");
    if (slices == root.end() || !slices->is_object()) return;
    slices->erase("crosshair");
    slices->erase("framing");
}

}  // namespace raylume
