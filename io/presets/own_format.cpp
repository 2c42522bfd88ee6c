#include <nlohmann/json.hpp>

#include "io/presets/formats.h"
#include "io/presets/presets.h"
#include "io/scene_json.h"
#include "io/scene_parts/path.h"

namespace raylume {
namespace {

/// The version that is written, and the newest that is read.
constexpr std::uint64_t preset_version = 1;

Preset read_entry(const JsonField& entry) {
    entry.warn_of_keys_other_than({"name", "description", "fit", "tint", "shading", "density", "brightness", "iso",
                                   "material", "transfer", "cubic", "medium"});
    Preset preset;
    read_optional(entry, "description", preset.description, &JsonField::text);
    if (const auto fit = entry.find("fit")) preset.fit = static_cast<PresetFit>(fit->choice(preset_fit_names));
    read_optional(entry, "tint", preset.tint, &JsonField::boolean);
    read_optional(entry, "shading", preset.shading, &JsonField::boolean);
    read_optional(entry, "cubic", preset.cubic, &JsonField::boolean);
    read_optional(entry, "density", preset.density, &JsonField::not_negative);
    read_optional(entry, "brightness", preset.brightness, &JsonField::not_negative);
    read_optional(entry, "material", preset.material, read_material);
    read_optional(entry, "medium", preset.medium, read_medium);
    if (const auto iso = entry.find("iso")) preset.iso = iso->number();

    const JsonField transfer = entry.at("transfer");
    preset.transfer.points = read_transfer_points(transfer.at("points"));
    if (preset.transfer.points.empty()) transfer.at("points").fail("is empty");
    read_transfer_settings(transfer, preset.transfer);
    preset.has_unit = transfer.find("unit").has_value();
    return preset;
}

Json entry_json(const Preset& preset) {
    Json json = Json::object();
    if (!preset.name.empty()) json["name"] = preset.name;
    if (!preset.description.empty()) json["description"] = preset.description;
    json["fit"] = preset_fit_names.at(static_cast<std::size_t>(preset.fit));
    json["tint"] = preset.tint;
    json["density"] = preset.density;
    json["brightness"] = preset.brightness;
    if (preset.shading) json["shading"] = *preset.shading;
    if (preset.cubic) json["cubic"] = *preset.cubic;
    if (preset.iso) json["iso"] = *preset.iso;
    if (preset.material) json["material"] = material_json(*preset.material);
    if (preset.medium) json["medium"] = medium_json(*preset.medium);
    json["transfer"] = transfer_json(preset.transfer);
    if (!preset.has_unit) json["transfer"].erase("unit");
    return json;
}

}  // namespace

std::vector<PresetEntry> raylume_entries(const JsonField& root) {
    check_version(root, preset_version, "presets");
    root.warn_of_keys_other_than({"version", "presets"});
    std::vector<PresetEntry> entries;
    for (const JsonField& entry : root.at("presets").list(most_presets_in_a_file)) {
        const std::optional<JsonField> name = entry.find("name");
        entries.push_back({name ? name->text() : "", entry, read_entry});
    }
    return entries;
}

void write_presets(std::span<const Preset> presets, OutputFile& file) {
    Json entries = Json::array();
    for (const Preset& preset : presets) entries.push_back(entry_json(preset));
    file.write(json_text({{"version", preset_version}, {"presets", std::move(entries)}}));
}

}  // namespace raylume
