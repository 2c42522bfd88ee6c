#include "io/presets/formats.h"
#include "io/presets/vtk_property.h"

namespace raylume {
namespace {

glm::dvec3 read_colour(const JsonField& point) {
    const std::vector<JsonField> parts = point.at("color").tuple(3, "[r, g, b]");
    return {read_fraction(parts[0]), read_fraction(parts[1]), read_fraction(parts[2])};
}

glm::dvec3 read_height(const JsonField& point) { return glm::dvec3(read_fraction(point.at("y"))); }

std::vector<CurveNode> read_nodes(const JsonField& component, std::string_view key,
                                  glm::dvec3 (*read_level)(const JsonField&)) {
    const std::optional<JsonField> function = component.find(key);
    if (!function) return {};
    std::vector<CurveNode> nodes;
    for (const JsonField& point : function->at("points").list(most_curve_nodes)) {
        CurveNode node{point.at("x").number(), read_level(point)};
        read_optional(point, "midpoint", node.midpoint, read_fraction);
        read_optional(point, "sharpness", node.sharpness, read_fraction);
        nodes.push_back(node);
    }
    return nodes;
}

Material read_lighting(const JsonField& component) {
    Material material{.ambient = 0.1, .diffuse = 0.7, .specular = 0.2, .shininess = 10};  // The schema's defaults.
    if (const std::optional<JsonField> lighting = component.find("lighting")) {
        read_optional(*lighting, "ambient", material.ambient, &JsonField::not_negative);
        read_optional(*lighting, "diffuse", material.diffuse, &JsonField::not_negative);
        read_optional(*lighting, "specular", material.specular, &JsonField::not_negative);
        read_optional(*lighting, "specularPower", material.shininess, &JsonField::not_negative);
    }
    return material;
}

Preset read_component(const JsonField& component) {
    VtkProperty property{.colours = read_nodes(component, "rgbTransferFunction", read_colour),
                         .opacities = read_nodes(component, "scalarOpacity", read_height)};
    if (property.colours.empty()) property.colours = read_nodes(component, "grayTransferFunction", read_height);
    bool without_gradient = false;
    read_optional(component, "disableGradientOpacity", without_gradient, &JsonField::boolean);
    if (!without_gradient) property.gradient = read_nodes(component, "gradientOpacity", read_height);

    Preset preset = preset_of(property);
    preset.has_unit = true;
    preset.shading = false;
    preset.material = read_lighting(component);
    read_optional(component, "scalarOpacityUnitDistance", preset.transfer.unit, &JsonField::positive);
    read_optional(component, "shade", preset.shading, &JsonField::boolean);
    if (const auto weight = component.find("componentWeight")) preset.density *= read_fraction(*weight);
    return preset;
}

}  // namespace

std::vector<PresetEntry> slicer_entries(const JsonField& root) {
    constexpr std::size_t most_components = 16;
    std::vector<PresetEntry> entries;
    for (const JsonField& property : root.at("volumeProperties").list(most_presets_in_a_file)) {
        for (const JsonField& component : property.at("components").list(most_components)) {
            entries.push_back({"", component, read_component});
        }
    }
    return entries;
}

}  // namespace raylume
