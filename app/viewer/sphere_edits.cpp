#include "app/viewer/sphere_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/viewer/scene_edits.h"
#include "io/atom_defaults.h"
#include "scene/atom_look.h"
#include "scene/default_camera.h"

namespace raylume::viewer {
namespace {

constexpr std::size_t most_values_described = 4;

bool is_editable(const SphereGroup& group) {
    const auto* random = std::get_if<RandomSpheres>(&group);
    return random != nullptr ? random->count <= most_edited_by_hand : !std::holds_alternative<Atoms>(group);
}

std::vector<Sphere>& as_list(SphereGroup& group) {
    if (const auto* random = std::get_if<RandomSpheres>(&group)) {
        std::vector<Sphere> list;
        list.reserve(static_cast<std::size_t>(random->count));
        for (std::int64_t i = 0; i < random->count; ++i) list.push_back(random->at(i));
        group.emplace<std::vector<Sphere>>(std::move(list));
    }
    return std::get<std::vector<Sphere>>(group);
}

}  // namespace

bool has_atoms(const Scene& scene) {
    return std::ranges::any_of(scene.spheres, [](const auto& group) { return std::holds_alternative<Atoms>(group); });
}

std::optional<Sphere> editable_sphere(const Scene& scene, const PickedSphere& which) {
    if (which.group >= scene.spheres.size()) return std::nullopt;
    const SphereGroup& group = scene.spheres[which.group];
    if (!is_editable(group) || which.index >= raylume::sphere_count(group)) return std::nullopt;
    return sphere_at(group, which.index);
}

void replace_sphere(Scene& scene, const PickedSphere& which, const Sphere& sphere) {
    if (editable_sphere(scene, which) == sphere) return;
    as_list(scene.spheres[which.group])[static_cast<std::size_t>(which.index)] = sphere;
}

void delete_sphere(Scene& scene, const PickedSphere& which) {
    std::vector<Sphere>& list = as_list(scene.spheres[which.group]);
    list.erase(list.begin() + which.index);
    if (list.empty()) scene.spheres.erase(scene.spheres.begin() + static_cast<std::ptrdiff_t>(which.group));
}

PickedSphere add_sphere(Scene& scene, std::size_t group, const glm::dvec3& centre) {
    if (group >= scene.spheres.size() || !is_editable(scene.spheres[group])) {
        const auto is_list = [](const SphereGroup& each) { return std::holds_alternative<std::vector<Sphere>>(each); };
        group = static_cast<std::size_t>(std::ranges::find_if(scene.spheres, is_list) - scene.spheres.begin());
        if (group == scene.spheres.size()) scene.spheres.emplace_back();
    }
    std::vector<Sphere>& list = as_list(scene.spheres[group]);
    list.push_back({centre, height_at(scene.camera, centre) / 20, palette_colour(list.size())});
    return {group, std::ssize(list) - 1};
}

void toggle_name(std::vector<std::string>& names, const std::string& name) {
    if (std::erase(names, name) == 0) names.push_back(name);
}

void select_residue(Atoms& atoms, const AtomFrame& frame, std::size_t atom, bool beside_others) {
    if (frame.residue_numbers.empty()) return;
    const bool chained = !frame.chains.empty() && !frame.chains.at(atom).empty();
    const std::string name = (chained ? frame.chains.at(atom) + ":" : "") + std::to_string(frame.residue_numbers[atom]);
    AtomChoice choice;
    if (beside_others || atoms.selected.residues == std::vector{name}) choice.residues = atoms.selected.residues;
    toggle_name(choice.residues, name);
    atoms.selected = choice;
}

std::vector<std::string> describe_atom(const AtomFrame& frame, std::size_t atom, std::string_view colour_by) {
    std::vector<std::string> parts;
    const std::string& element = frame.elements.at(atom);
    const bool is_element = frame.species[frame.elements.of_atom[atom]].element;
    if (!frame.names.empty()) {
        const std::string& name = frame.names.at(atom);
        parts.push_back(is_element && name != element ? fmt::format("{} ({})", name, element) : name);
    } else if (is_element || frame.types.empty()) {
        parts.push_back(element);
    }
    if (!frame.types.empty()) parts.push_back("type " + frame.types.at(atom));
    if (!frame.residue_numbers.empty()) {
        const std::string& residue = frame.residues.empty() ? "molecule" : frame.residues.at(atom);
        parts.push_back(fmt::format("{} {}", residue, frame.residue_numbers[atom]));
    }
    if (!frame.chains.empty() && !frame.chains.at(atom).empty()) parts.push_back("chain " + frame.chains.at(atom));

    const glm::dvec3& at = frame.positions[atom];
    std::vector<std::string> lines{fmt::format("{}", fmt::join(parts, ", ")),
                                   fmt::format("at {:.6g}, {:.6g}, {:.6g}", at.x, at.y, at.z)};
    for (std::size_t i = 0; i < frame.numbers.size(); ++i) {
        const auto& [name, values] = frame.numbers[i];
        if ((i < most_values_described || name == colour_by) && !std::isnan(values[atom])) {
            lines.push_back(fmt::format("{} {:.9g}", name, values[atom]));
        }
    }
    for (std::size_t i = 0; i < frame.words.size(); ++i) {
        const WordColumn& column = frame.words[i];
        if (i < most_values_described || column.name == colour_by) lines.push_back(column.name + " " + column.at(atom));
    }
    return lines;
}

std::optional<Scene> joined_as_map_and_model(const Scene& open, const Scene& more, double aspect, Progress& progress) {
    const bool brings_model = has_atoms(more) && more.volumes.empty() && !has_atoms(open) && !open.volumes.empty();
    const bool brings_map = has_atoms(open) && more.spheres.empty() && !more.volumes.empty();
    if (!brings_model && !brings_map) return std::nullopt;
    Scene both = joined(open, more, aspect);
    std::vector<std::string> told_already;
    OpenedVolumes files(progress, told_already);
    if (!show_maps_around_atoms(both, brings_map ? open.volumes.size() : 0, files, progress)) return std::nullopt;
    if (both.mode != Mode::path) both.mode = Mode::dvr;
    if (brings_model && both.shadows == Shadows()) both.shadows = more.shadows;
    both.camera = brings_model ? default_camera(both, aspect) : open.camera;
    return both;
}

}  // namespace raylume::viewer
