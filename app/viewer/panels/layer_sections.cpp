#include "app/viewer/panels/layer_sections.h"

#include <fmt/format.h>

#include <cmath>

#include "app/viewer/gui/widgets.h"
#include "app/viewer/sphere_edits.h"

namespace raylume::viewer {
namespace {

/// Beyond it a scene file would be refused.
constexpr double farthest = 1e12;

void draw_shell(Layer& layer, const std::function<void()>& draw_level) {
    if (bool on = layer.shell.has_value();
        toggle("Translucent surface", on,
               "Draws the layer as a see-through skin at one level, as maps are shown around a model.")) {
        layer.shell = on ? std::optional(Shell()) : std::nullopt;
    }
    if (!layer.shell) return;
    draw_level();
    slider("Opacity", layer.shell->opacity, {0, 1, false, "%.2f"}, "Of each crossing of the surface.");
    row_label("Colour", "Of the surface.");
    colour_field("Surface colour", layer.shell->colour, "Of the surface.");
}

void draw_near_atoms(Layer& layer) {
    constexpr double usual_angstroms = 2.5;
    if (bool on = layer.near_atoms.has_value(); toggle(
            "Only near atoms", on, "Shows only what lies near the selected atoms, or near any if none is selected.")) {
        layer.near_atoms = on ? std::optional(usual_angstroms) : std::nullopt;
    }
    if (layer.near_atoms)
        slider("Within", *layer.near_atoms, {0.5, 50, true}, "The distance from the atoms, in their own unit.");
}

void draw_medium(Medium& medium) {
    slider("Scattering", medium.anisotropy, {-0.95, 0.95, false, "%.2f"},
           "Above 0 light scatters forwards, as in tissue or cloud; below 0, back.");
    slider("Roughness", medium.roughness, {0, 1, false, "%.2f"}, "Blurs the reflections in surfaces.");
    slider("Gloss", medium.gloss, {0, 4, false, "%.2f"}, "How much surfaces reflect.");
    slider("Emission", medium.emission, {0, 8, false, "%.2f"}, "Makes the volume glow in its own colours.");
}

}  // namespace

void draw_surface_section(Layer& layer, const Scene& scene, const std::function<void()>& draw_level) {
    const bool has_labels = layer.kind == VolumeKind::labels;
    if (!section("Surface", false, layer.cubic || layer.shell || layer.near_atoms)) return;
    toggle("Smooth", layer.cubic, "Filters tricubically, which hides the voxels of a coarse scan. It is slower.");
    if (!has_labels && (scene.mode == Mode::dvr || scene.mode == Mode::path)) draw_shell(layer, draw_level);
    if (layer.near_atoms || has_atoms(scene)) draw_near_atoms(layer);
}

void draw_material_section(Layer& layer, Mode mode) {
    const bool is_traced = mode == Mode::path;
    if (!is_traced && mode != Mode::dvr && mode != Mode::iso) return;
    const bool changed = is_traced ? layer.medium != Medium() : layer.material != Material();
    if (!section("Material", false, changed)) return;
    if (is_traced) {
        draw_medium(layer.medium);
    } else {
        const bool is_unlit = mode == Mode::dvr && !layer.shading && !layer.shell;
        if (is_unlit) paragraph("These show once Shading is on.");
        ImGui::BeginDisabled(is_unlit);
        Material& material = layer.material;
        slider("Ambient", material.ambient, {0, 1, false, "%.2f"}, "The light that every side gets.");
        slider("Diffuse", material.diffuse, {0, 2, false, "%.2f"}, "The light on sides that face the camera.");
        slider("Specular", material.specular, {0, 2, false, "%.2f"}, "The strength of highlights.");
        slider("Shininess", material.shininess, {1, 200, true}, "Narrows the highlights.");
        ImGui::EndDisabled();
    }
    if (changed && button("Reset the material", {}, shared_width(1))) {
        if (is_traced) layer.medium = {};
        if (!is_traced) layer.material = {};
    }
}

void draw_placement_section(Layer& layer) {
    Transform& transform = layer.transform;
    if (!section("Placement", false, transform != Transform())) return;
    const auto field = [](const char* label, glm::dvec3& value, double least, std::string_view tip) {
        glm::dvec3 typed = value;
        if (!vector_field(label, typed, tip)) return;
        const auto is_usable = [least](double part) { return std::abs(part) >= least && std::abs(part) <= farthest; };
        if (is_usable(typed.x) && is_usable(typed.y) && is_usable(typed.z)) value = typed;
    };
    const std::string& unit = layer.voxels->info().length_unit;
    field("Shift", transform.translation, 0,
          fmt::format("Along x, y and z, in {}.", unit.empty() ? "world units" : unit));
    field("Turn", transform.rotation, 0, "About the layer's centre, in degrees around x, then y, then z.");
    field("Stretch", transform.scale, 1 / farthest, "Factors along x, y and z. A negative one mirrors.");
    if (transform != Transform() && button("Put it back", "Where its file puts it.", shared_width(1))) transform = {};
}

}  // namespace raylume::viewer
