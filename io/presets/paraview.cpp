#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/presets/formats.h"
#include "io/presets/vtk_property.h"

namespace raylume {
namespace {

/// The numbers of a flat list that has four to a point.
std::vector<JsonField> flat_points(const JsonField& entry, std::string_view key, std::string_view shape) {
    const std::optional<JsonField> field = entry.find(key);
    if (!field) return {};
    std::vector<JsonField> numbers = field->list(4 * most_curve_nodes);
    if (numbers.size() % 4 != 0) {
        field->fail(fmt::format("has {} numbers, but each point takes four: {}", numbers.size(), shape));
    }
    return numbers;
}

ColourSpace read_colour_space(const JsonField& entry) {
    constexpr std::array<std::string_view, 8> names{"rgb",       "hsv",  "wrapped", "lab",
                                                    "diverging", "step", "cielab",  "lab/ciede2000"};
    using enum ColourSpace;
    constexpr std::array spaces{rgb, hsv, wrapped_hsv, lab, diverging, step, lab, lab};
    const std::optional<JsonField> field = entry.find("ColorSpace");
    if (!field) return rgb;
    const std::size_t choice = field->choice(names);
    if (names.at(choice) == "lab/ciede2000") field->warn("is Lab/CIEDE2000, and is blended as plain Lab");
    const std::optional<JsonField> wrap = entry.find("HSVWrap");
    const bool wraps = wrap && (wrap->value().is_number() ? wrap->number() != 0 : wrap->boolean());
    return spaces.at(choice) == hsv && wraps ? wrapped_hsv : spaces.at(choice);
}

Preset read_paraview(const JsonField& entry) {
    if (!entry.find("RGBPoints") && entry.find("IndexedColors")) {
        entry.at("IndexedColors").fail("is a palette for categories, which cannot be used as a preset");
    }
    VtkProperty property{.space = read_colour_space(entry)};
    const std::vector<JsonField> colours = flat_points(entry, "RGBPoints", "x, r, g, b");
    for (auto part = colours.begin(); part != colours.end(); part += 4) {
        property.colours.push_back(
            {part[0].number(), {read_fraction(part[1]), read_fraction(part[2]), read_fraction(part[3])}});
    }
    const std::vector<JsonField> opacities = flat_points(entry, "Points", "x, opacity, midpoint, sharpness");
    for (auto part = opacities.begin(); part != opacities.end(); part += 4) {
        property.opacities.push_back(
            {part[0].number(), glm::dvec3(read_fraction(part[1])), read_fraction(part[2]), read_fraction(part[3])});
    }
    if (colours.empty() && opacities.empty()) entry.fail("has neither 'RGBPoints' nor 'Points'");

    Preset preset = preset_of(property);
    if (preset.fit == PresetFit::none) {
        const double first = preset.transfer.points.front().value;
        const bool normalised = (first == 0 || first == -1) && preset.transfer.points.back().value == 1;
        preset.fit = normalised ? PresetFit::range : PresetFit::overlap;
    }
    return preset;
}

}  // namespace

std::vector<PresetEntry> paraview_entries(const JsonField& root) {
    std::vector<PresetEntry> entries;
    for (const JsonField& entry : root.value().is_array() ? root.list(most_presets_in_a_file) : std::vector{root}) {
        const std::optional<JsonField> name = entry.find("Name");
        const bool named = name && name->value() != nlohmann::json("");
        entries.push_back({named ? name->text() : "", entry, read_paraview});
    }
    return entries;
}

}  // namespace raylume
