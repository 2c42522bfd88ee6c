#include "io/scene_parts/atoms.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/atom_defaults.h"
#include "io/bulk/header_text.h"
#include "io/presets/presets.h"
#include "io/scene_json.h"
#include "io/scene_parts/geometry.h"
#include "scene/atom_look.h"
#include "scene/error.h"
#include "scene/map_levels.h"

namespace raylume {
namespace {

constexpr std::size_t most_names = 4096;
constexpr std::size_t most_stops = 4096;

/// A list of names or numbers. One may stand alone, and so may several between commas, as --set is easily given.
std::vector<std::string> read_names(const JsonField& field) {
    std::vector<std::string> names;
    const bool is_list = field.value().is_array();
    for (const JsonField& item : is_list ? field.list(most_names) : std::vector{field}) {
        const std::string text = item.value().is_number_integer() ? item.value().dump() : item.text();
        if (is_list) names.push_back(text);
        for (const std::string_view name : header_text::split(is_list ? "" : std::string_view(text), ", "))
            names.emplace_back(name);
    }
    if (names.size() > most_names) field.fail(fmt::format("has more than the limit of {} names", most_names));
    return names;
}

AtomChoice read_choice(const JsonField& field) {
    field.warn_of_keys_other_than({"types", "chains", "residues"});
    AtomChoice choice;
    read_optional(field, "types", choice.types, read_names);
    read_optional(field, "chains", choice.chains, read_names);
    read_optional(field, "residues", choice.residues, read_names);
    return choice;
}

Json choice_json(const AtomChoice& choice) {
    return {{"types", choice.types}, {"chains", choice.chains}, {"residues", choice.residues}};
}

std::vector<glm::dvec3> read_colour_map(const JsonField& field) {
    std::vector<glm::dvec3> stops;
    if (field.value().is_string()) {
        std::vector<std::string_view> names;
        for (const Preset& map : builtin_colour_maps()) names.push_back(map.name);
        return colour_map_stops(names[field.choice(names)]);
    }
    for (const JsonField& stop : field.list(most_stops)) stops.push_back(colour_of(stop.tuple(3, "[r, g, b]")));
    return stops;
}

std::string read_column(const JsonField& field, const AtomInfo& info) {
    const std::string name = field.text();
    // A heading that is not UTF-8 is known by how it was saved.
    const auto named = [&](const std::string& each) { return same_letters(json_text(each), json_text(name)); };
    const auto found = std::ranges::find_if(info.columns, named);
    if (found == info.columns.end()) field.expected(fmt::format("one of {}", fmt::join(info.columns, ", ")));
    return *found;
}

}  // namespace

Atoms read_atoms(const JsonField& group, const std::filesystem::path& folder, OpenedVolumes& files) {
    group.warn_of_keys_other_than({"path", "frame", "colour_by", "colour_map", "range", "radius_scale", "hidden",
                                   "selected", "only_selected", "cell", "material"});
    const JsonField path = group.at("path");
    const std::filesystem::path file = folder / path.text();
    Atoms atoms;
    try {
        atoms = plain_atoms(file, files);
    } catch (const FileError& error) {
        path.fail(fmt::format("cannot be opened as atoms: {}", error.what()));
    }
    const AtomInfo& info = atoms.source->info();
    if (const auto frame = group.find("frame")) {
        atoms.frame = static_cast<std::int64_t>(frame->whole(static_cast<std::uint64_t>(info.frames - 1)));
    }
    if (const auto column = group.find("colour_by")) atoms.colour_by = read_column(*column, info);
    if (const auto range = group.find("range")) {
        const std::vector<JsonField> ends = range->tuple(2, "[low, high] or null");
        atoms.range = {ends[0].number(), ends[1].number()};
    }
    if (const auto scale = group.find("radius_scale")) atoms.radius_scale = scale->number(1e-6, 1e6);
    read_optional(group, "colour_map", atoms.colour_map, read_colour_map);
    read_optional(group, "hidden", atoms.hidden, read_choice);
    read_optional(group, "selected", atoms.selected, read_choice);
    read_optional(group, "only_selected", atoms.only_selected, &JsonField::boolean);
    read_optional(group, "cell", atoms.cell, &JsonField::boolean);
    return atoms;
}

Json atoms_json(const Atoms& atoms, const Json& path) {
    Json map = Json::array();
    for (const glm::dvec3& stop : atoms.colour_map) map.push_back(json_of(stop));
    if (const std::string name = colour_map_name(atoms.colour_map); !name.empty()) map = name;
    return {{"path", path},
            {"frame", atoms.frame},
            {"colour_by", atoms.colour_by},
            {"colour_map", map},
            {"range", atoms.range ? Json(*atoms.range) : Json()},
            {"radius_scale", atoms.radius_scale},
            {"hidden", choice_json(atoms.hidden)},
            {"selected", choice_json(atoms.selected)},
            {"only_selected", atoms.only_selected},
            {"cell", atoms.cell}};
}

Box read_cover(const JsonField& field) {
    field.warn_of_keys_other_than({"low", "high"});
    Box box;
    for (const char* corner : {"low", "high"}) box.include(read_point(field.at(corner)));
    return box;
}

Json cover_json(const Box& cover) { return {{"low", json_of(cover.low)}, {"high", json_of(cover.high)}}; }

void read_level_in_sigma(const JsonField& volume, Layer& layer, Progress& progress) {
    if (const auto sigmas = volume.find("iso_sigma")) {
        const double level = sigmas->number(-1e6, 1e6);
        layer.iso = spread_of(layer, progress).value_at(level);
    }
}

void put_atoms_in_place(const JsonField& root, std::span<const std::filesystem::path> files, nlohmann::json& copy) {
    if (files.empty()) return;
    nlohmann::json& groups = copy["spheres"] = nlohmann::json::array();
    std::vector<std::string> old_files;
    for (const JsonField& old : list_at(root, "spheres", most_sphere_groups)) {
        const std::optional<JsonField> path = old.find("path");
        if (!path) {
            old.warn("is left out, since it belongs to places in another scene");
            continue;
        }
        const auto index = static_cast<std::size_t>(std::ranges::find(old_files, path->text()) - old_files.begin());
        if (index == old_files.size()) old_files.push_back(path->text());
        nlohmann::json& group = groups.emplace_back(old.value());
        if (index < files.size()) group["path"] = resolved(files[index]).string();
        group.erase("frame");
    }
    if (old_files.size() != files.size()) {
        root.fail(
            fmt::format("shows {} file(s) of atoms, so --like needs as many, not {}", old_files.size(), files.size()));
    }
}

}  // namespace raylume
