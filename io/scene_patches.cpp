#include "io/scene_patches.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/bulk/header_text.h"
#include "io/scene_json.h"
#include "io/scene_parts/atoms.h"
#include "io/scene_parts/cuts.h"
#include "io/scene_parts/geometry.h"
#include "io/scene_parts/path.h"
#include "io/scene_parts/slices.h"
#include "scene/error.h"
#include "scene/names.h"

namespace raylume {
namespace {

using nlohmann::json;

/// The keys of a volume that say which file it shows.
constexpr std::array<const char*, 5> file_keys{"path", "raw", "spacing", "series", "cover"};

/// What messages call the settings. As a path it lies in the working folder, where relative paths then start.
constexpr std::string_view settings_name = "--set";

json file_of(const json& volume) {
    json file = json::object();
    for (const char* key : file_keys) file[key] = volume.value(key, json());
    return file;
}

json value_of(const SceneSetting& setting, std::vector<std::string>& warnings) {
    const std::string& text = setting.value;
    // A series or a folder may well be called 3.
    const bool names_something =
        setting.key.back() == "series" || (setting.key.size() > 1 && setting.key.back() == "path");
    const bool typed_as_json = text.starts_with('[') || text.starts_with('{');
    const bool plain =
        names_something ? !text.starts_with('"') && text != "null" : !typed_as_json && !json::accept(text);
    if (plain) return text;
    return JsonFile(fmt::format("{} {}", settings_name, fmt::join(setting.key, ".")), text, warnings).root().value();
}

/// The place that a key names, which is made if need be. An index one past the end of a list adds an item.
json& place_of(json& root, std::span<const std::string> key) {
    json* place = &root;
    for (std::size_t depth = 0; depth < key.size(); ++depth) {
        const auto fail = [&](std::string_view complaint) {
            throw FileError(settings_name, fmt::format("'{}' cannot be set, because '{}' {}", fmt::join(key, "."),
                                                       fmt::join(key.first(depth), "."), complaint));
        };
        const std::optional<std::int64_t> index = header_text::to_integer(key[depth]);
        if (place->is_array() || (place->is_null() && index)) {
            const auto size = static_cast<std::int64_t>(place->size());
            if (!index || *index < 0 || *index > size) fail(fmt::format("is a list of {}, counted from 0", size));
            place = &(*place)[static_cast<std::size_t>(*index)];
        } else {
            if (!place->is_object() && !place->is_null()) fail("is a single value");
            place = &(*place)[key[depth]];
        }
    }
    return *place;
}

/// Rulers and keyframes are of places in the scan that they were made for.
void drop_places_for_another_scan(const JsonField& root, json& patched) {
    for (const auto& [part, key] : {std::pair("annotations", "rulers"), std::pair("animation", "keyframes")}) {
        const std::optional<JsonField> parent = root.find(part);
        const std::optional<JsonField> field = parent ? parent->find(key) : std::nullopt;
        if (!field) continue;
        if (!field->value().empty()) field->warn("is left out, since it belongs to places in another scan");
        patched[part].erase(key);
    }
}

}  // namespace

ScenePart read_scene_like(const std::filesystem::path& path, std::span<const Layer> files, const SceneLoading& loading,
                          std::span<const std::filesystem::path> atom_files) {
    const JsonFile saved(path, loading.warnings);
    const JsonField root = saved.root();
    check_scene_version(root);
    auto patched = std::make_unique<json>(root.value());
    for (const char* key : {"spheres", "clip"}) {
        const std::optional<JsonField> field = root.find(key);
        const bool replaced = std::string_view(key) == "spheres" && !atom_files.empty();
        if (field && !field->value().empty() && !replaced)
            field->warn("is left out, since it belongs to places in another scan");
        patched->erase(key);
    }
    put_atoms_in_place(root, atom_files, *patched);

    const Json replacements = scene_json({.volumes = {files.begin(), files.end()}}, std::nullopt)["volumes"];
    json& volumes = (*patched)["volumes"] = json::array();
    std::vector<json> old_files;
    const std::vector<JsonField> old_volumes = list_at(root, "volumes", most_layers);
    for (const JsonField& old : old_volumes) {
        json file = file_of(old.value().is_object() ? old.value() : json::object());
        file["path"] = old.at("path").text();
        const auto index = static_cast<std::size_t>(std::ranges::find(old_files, file) - old_files.begin());
        if (index == old_files.size()) old_files.push_back(std::move(file));
        json& volume = volumes.emplace_back(old.value());
        if (index < files.size()) volume.update(file_of(replacements[index]));
        volume.erase("frame");
    }
    drop_places_for_another_scan(root, *patched);
    drop_cuts_for_another_scan(root, *patched);
    drop_slice_places(*patched);
    if (old_files.size() != files.size()) {
        throw FileError(path, fmt::format("shows {} data file(s), so --like needs as many inputs, not {}",
                                          old_files.size(), files.size()));
    }
    return read_scene(JsonFile(path, std::move(patched), loading.warnings), loading);
}

ScenePart with_settings(const Scene& scene, std::span<const SceneSetting> settings, SceneLoading loading) {
    auto root = std::make_unique<json>(scene_json(scene, std::nullopt));
    for (const SceneSetting& setting : settings) {
        if (setting.key == std::vector<std::string>{"path", "studio"}) make_room_for_studio(*root);
        place_of(*root, setting.key) = value_of(setting, loading.warnings);
    }
    loading.mode.reset();
    return read_scene(JsonFile(settings_name, std::move(root), loading.warnings), loading);
}

std::optional<Mode> mode_among(std::span<const SceneSetting> settings) {
    std::optional<Mode> mode;
    for (const SceneSetting& setting : settings) {
        if (setting.key.size() != 1 || setting.key[0] != "mode") continue;
        std::string name = header_text::lower(setting.value);
        std::erase(name, '"');
        mode = enumerator_named<Mode>(mode_names, name);
    }
    return mode;
}

}  // namespace raylume
