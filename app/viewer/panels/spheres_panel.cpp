#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/panels/atoms_view.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/sigma_slider.h"
#include "app/viewer/panels/sphere_memory_view.h"
#include "app/viewer/scene_edits.h"
#include "app/viewer/sphere_edits.h"
#include "scene/box.h"

namespace raylume::viewer {
namespace {

/// A slip of the hand must not fill the device's memory.
constexpr std::int64_t most_on_the_slider = 1'000'000;
constexpr std::size_t most_groups_in_sight = 4;

std::string title_of(const SphereGroup& group) {
    if (const auto* atoms = std::get_if<Atoms>(&group)) return short_name(atoms->path);
    return std::holds_alternative<RandomSpheres>(group) ? "Random spheres" : "Listed spheres";
}

std::int64_t stated_count(const SphereGroup& group) {
    const auto* atoms = std::get_if<Atoms>(&group);
    return atoms != nullptr ? atoms->source->info().count : raylume::sphere_count(group);
}

void draw_random(RandomSpheres& random) {
    slider("Count", random.count, 1, std::max(most_on_the_slider, random.count), "How many there are.", true);
    const SliderRange radii{std::min(0.1, random.least_radius), std::max(200.0, random.greatest_radius), true};
    if (slider("Smallest", random.least_radius, radii, "The least radius.")) {
        random.greatest_radius = std::max(random.greatest_radius, random.least_radius);
    }
    if (slider("Largest", random.greatest_radius, radii, "The greatest radius.")) {
        random.least_radius = std::min(random.greatest_radius, random.least_radius);
    }
    whole_field("Seed", random.seed, "The same seed gives the same spheres on every machine.");
    if (button("Next seed", "Other spheres of the same sizes.", shared_width(1))) ++random.seed;
}

void draw_material(SphereMaterial& material) {
    if (const auto finish = segments(finish_names, static_cast<std::size_t>(material.finish))) {
        material.finish = static_cast<Finish>(*finish);
    }
    tooltip("What these spheres are made of.");
    if (material.finish == Finish::emissive) {
        slider("Emission", material.emission, {0.1, 100, true}, "How many times their colour they give off.");
    } else if (material.finish == Finish::glass) {
        slider("Refraction", material.refraction, {1, 2.5, false, "%.2f"},
               "Water has 1.33, glass 1.5 and diamond 2.42.");
    }
    if (material.finish == Finish::metal || material.finish == Finish::glass) {
        slider("Roughness", material.roughness, {0, 1, false, "%.2f"}, "0 is polished.");
    }
}

class SpheresPanel final : public Panel {
public:
    explicit SpheresPanel(Session& session) : session_(session) {}

    void draw() override {
        if (scene().spheres.empty()) paragraph("This scene has no spheres. Open a file of atoms, or add some.");
        draw_groups();
        draw_additions();
        if (scene().spheres.empty()) return;

        SphereGroup& group = scene().spheres[chosen()];
        if (auto* atoms = std::get_if<Atoms>(&group)) {
            atoms_.draw(*atoms);
            draw_map();
        } else {
            if (auto* random = std::get_if<RandomSpheres>(&group)) draw_random(*random);
            draw_by_hand();
        }
        if (scene().spheres.empty()) return;
        SphereMaterial& material = scene().spheres[chosen()].material;
        if (scene().mode == Mode::path && section("Material", true, material != SphereMaterial()))
            draw_material(material);
        memory_.draw();
    }

private:
    Scene& scene() { return session_.document.scene; }
    std::size_t chosen() { return std::min(session_.document.sphere_group, scene().spheres.size() - 1); }

    void draw_groups() {
        std::vector<SphereGroup>& groups = scene().spheres;
        if (groups.empty()) return;
        const float gap = em(0.125F);
        const float row_height = ImGui::GetFrameHeight() + gap;
        std::optional<std::size_t> removed;
        begin_list("groups", static_cast<float>(std::min(groups.size(), most_groups_in_sight)) * row_height + 3 * gap);
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(groups.size()), row_height);
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                const auto i = static_cast<std::size_t>(row);
                ImGui::PushID(row);
                if (list_row(0, {.words = title_of(groups[i]),
                                 .detail = fmt::to_string(stated_count(groups[i])),
                                 .selected = i == chosen(),
                                 .width = shared_width(1) - row_height})) {
                    session_.document.sphere_group = i;
                    session_.document.picked_sphere.reset();
                }
                ImGui::SameLine();
                if (icon_button(icon::trash, "Remove", "Take these spheres out of the scene")) removed = i;
                ImGui::PopID();
            }
        }
        ImGui::PopStyleVar();
        ImGui::EndChild();
        if (!removed) return;
        groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(*removed));
        if (session_.document.sphere_group > *removed) --session_.document.sphere_group;
        session_.document.picked_sphere.reset();
    }

    void draw_additions() {
        Document& document = session_.document;
        if (button("Add a sphere", "In the middle of the view.", shared_width(2))) {
            document.picked_sphere = add_sphere(scene(), document.sphere_group, scene().camera.target);
            document.sphere_group = document.picked_sphere->group;
            session_.mouse_mode = MouseMode::spheres;
        }
        ImGui::SameLine();
        if (button("Add random", "Forty spheres, with centres within ±500.", shared_width(1))) {
            document.sphere_group = scene().spheres.size();
            scene() =
                joined(scene(), {.spheres = {RandomSpheres{.seed = 1 + document.sphere_group}}}, session_.aspect());
        }
        name_control("Add random spheres");
    }

    void draw_by_hand() {
        bool armed = session_.mouse_mode == MouseMode::spheres;
        if (toggle("Edit by hand", armed,
                   "Drag a sphere in the picture to move it, and its ring's knob to resize it. Double-click to add "
                   "one. A random group becomes a list.")) {
            session_.mouse_mode = armed ? MouseMode::spheres : MouseMode::navigate;
        }
        std::optional<PickedSphere>& which = session_.document.picked_sphere;
        std::optional<Sphere> sphere = which && armed ? editable_sphere(scene(), *which) : std::nullopt;
        if (!sphere) return;
        vector_field("Centre", sphere->centre, "Of the picked sphere.");
        row_label("Radius", "Of the picked sphere, and its colour.");
        double radius = sphere->radius;
        const float room = 2 * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
        if (number_field("Radius", radius, shared_width(1) - room) && radius > 0) sphere->radius = radius;
        ImGui::SameLine();
        colour_field("Sphere colour", sphere->colour, "Recolour the picked sphere");
        if (glm::length(sphere->centre) + sphere->radius < farthest_coordinate)
            replace_sphere(scene(), *which, *sphere);
        ImGui::SameLine();
        if (icon_button(icon::trash, "Delete sphere", "Delete the picked sphere (Delete)")) {
            delete_sphere(scene(), *std::exchange(which, std::nullopt));
        }
    }

    /// The settings of a map that are changed most while its model is looked at.
    void draw_map() {
        const auto is_map = [](const Layer& layer) { return layer.visible && layer.shell && layer.near_atoms; };
        Layer* map = session_.document.selected_layer();
        if (map != nullptr && !is_map(*map)) {
            const auto first = std::ranges::find_if(scene().volumes, is_map);
            map = first == scene().volumes.end() ? nullptr : &*first;
        }
        if (map == nullptr || !section("Density map", true)) return;
        sigma_.draw(*map);
        slider("Distance", *map->near_atoms,
               {std::min(0.5, *map->near_atoms), std::max(12.0, *map->near_atoms), false, "%.1f Å"},
               "The map is shown this near to the selected atoms, or to all if none is selected.");
    }

    Session& session_;
    AtomsView atoms_;
    SigmaSlider sigma_{session_.mailbox()};
    SphereMemoryView memory_{session_};
};

}  // namespace

std::unique_ptr<Panel> make_spheres_panel(Session& session) { return std::make_unique<SpheresPanel>(session); }

}  // namespace raylume::viewer
