#include "io/atom_defaults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "io/formats/mrc.h"
#include "io/presets/presets.h"
#include "scene/atom_look.h"
#include "scene/map_levels.h"

namespace raylume {
namespace {

constexpr int colour_map_steps = 64;
constexpr std::size_t sampled_atoms = 500;

// In ångström.
constexpr double least_reach = 2.5;
constexpr double cover_margin = 6;

const std::map<std::string, std::vector<glm::dvec3>, std::less<>>& colour_maps() {
    static const auto maps = [] {
        std::map<std::string, std::vector<glm::dvec3>, std::less<>> all;
        for (const Preset& preset : builtin_colour_maps()) {
            const std::vector<TransferPoint>& points = preset.transfer.points;
            for (int step = 0; step <= colour_map_steps; ++step) {
                const double value =
                    std::lerp(points.front().value, points.back().value, step / double{colour_map_steps});
                all[preset.name].push_back(glm::dvec3(preset.transfer.at(value)));
            }
        }
        return all;
    }();
    return maps;
}

bool is_map(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    return layer.kind == VolumeKind::scalar && info.channels == 1 && (info.format == "mrc" || info.length_unit == "Å");
}

std::vector<const AtomSource*> models_of(const Scene& scene) {
    std::vector<const AtomSource*> models;
    for (const SphereGroup& group : scene.spheres) {
        if (const auto* atoms = std::get_if<Atoms>(&group)) models.push_back(atoms->source.get());
    }
    return models;
}

/// Some of the atoms' centres, counted in the layer's voxels.
std::vector<glm::dvec3> sampled_places(const Scene& scene, const Layer& layer, std::size_t most_a_model) {
    const glm::dmat4 to_index = glm::inverse(index_to_world(layer));
    std::vector<glm::dvec3> places;
    for (const AtomSource* model : models_of(scene)) {
        const std::vector<glm::dvec3>& positions = model->first_frame().positions;
        for (std::size_t atom = 0; atom < positions.size(); atom += positions.size() / most_a_model + 1) {
            places.emplace_back(to_index * glm::dvec4(positions[atom], 1));
        }
    }
    return places;
}

bool lies_within(const glm::dvec3& place, const VolumeInfo& info, double margin) {
    const glm::dvec3 last(info.size[0] - 1, info.size[1] - 1, info.size[2] - 1);
    const glm::dvec3 room = glm::min(place, last - place) * info.spacing();
    return std::min({room.x, room.y, room.z}) >= margin;
}

/// The median of the map's values at the atoms. Nothing unless a tenth of them are in it.
std::optional<double> density_at_atoms(const Scene& scene, const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    const std::vector<glm::dvec3> places = sampled_places(scene, layer, sampled_atoms);
    std::vector<double> values;
    for (const glm::dvec3& place : places) {
        if (!lies_within(place, info, 0)) continue;
        const VoxelRegion voxel{
            {std::llround(place.x), std::llround(place.y), std::llround(place.z)}, {1, 1, 1}, 0, layer.frame};
        const double stored = visit_type(info.type, [&](auto value) {
            layer.voxels->read(voxel, std::as_writable_bytes(std::span(&value, 1)));
            return static_cast<double>(value);
        });
        if (std::isfinite(stored)) values.push_back(stored * info.slope + info.intercept);
    }
    if (values.empty() || 10 * values.size() < places.size()) return std::nullopt;
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Maps from a microscope also call themselves P1, but have nothing to do with the model's cell.
bool is_crystal_of(const Crystal& crystal, const AtomSource& model) {
    const std::optional<Cell>& cell = model.info().cell;
    if (!cell) return crystal.operations.size() > 1;
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        return glm::distance(cell->edges[axis], crystal.edges[axis]) < 0.03 * glm::length(crystal.edges[axis]);
    });
}

}  // namespace

std::vector<glm::dvec3> colour_map_stops(std::string_view name) {
    const auto found = colour_maps().find(name);
    return found == colour_maps().end() ? std::vector<glm::dvec3>() : found->second;
}

std::string colour_map_name(const std::vector<glm::dvec3>& stops) {
    const auto found = std::ranges::find_if(colour_maps(), [&](const auto& map) { return map.second == stops; });
    return found == colour_maps().end() ? std::string() : found->first;
}

Atoms plain_atoms(const std::filesystem::path& path, OpenedVolumes& files) {
    Atoms atoms{.path = path, .colour_map = colour_map_stops("viridis")};
    files.open(atoms);
    const AtomFrame& frame = atoms.source->first_frame();
    const bool alike = frame.species.size() == 1 && !frame.species[0].element;
    const auto value = std::ranges::find_if(frame.numbers, [](const NumberColumn& column) {
        return !same_letters(column.name, "id") && !same_letters(column.name, "index") && column.name != "column 1";
    });
    if (!frame.colours.empty()) {
        atoms.colour_by = "colour";
    } else if (alike && atoms.source->info().format == "csv" && value != frame.numbers.end()) {
        atoms.colour_by = value->name;
    }
    return atoms;
}

Scene scene_of_atoms(const std::filesystem::path& path, OpenedVolumes& files) {
    Atoms atoms = plain_atoms(path, files);
    const AtomInfo& info = atoms.source->info();
    atoms.cell = info.cell && (info.format == "lammps" || info.format == "xyz");
    const double reach = std::max(6 * info.largest_radius, info.bounds.diagonal() / 10);
    const Shadows shadows{.cast = true, .softness = 25, .occlusion = true, .reach = reach > 0 ? reach : 1};
    return {.spheres = {std::move(atoms)}, .shadows = shadows};
}

void repeat_maps_around_atoms(Scene& scene, OpenedVolumes& files) {
    const std::vector<const AtomSource*> models = models_of(scene);
    Box box;
    for (const AtomSource* model : models) box.include(model->info().bounds);
    for (Layer& layer : scene.volumes) {
        const VolumeInfo& info = layer.voxels->info();
        const bool in_place = layer.transform == Transform() && !layer.options.spacing && !layer.options.raw;
        if (box.empty() || !is_map(layer) || info.format != "mrc" || info.frames > 1 || !in_place) continue;
        const auto within = [&](const glm::dvec3& place) { return lies_within(place, info, least_reach); };
        if (std::ranges::all_of(sampled_places(scene, layer, 100'000), within)) continue;
        const std::optional<Crystal> crystal = crystal_of_mrc(Probe(layer.path));
        if (!crystal || !is_crystal_of(*crystal, *models.front())) continue;
        layer.options.cover = Box{glm::floor(box.low - cover_margin), glm::ceil(box.high + cover_margin)};
        files.open(layer);
    }
}

bool show_maps_around_atoms(Scene& scene, std::size_t first, OpenedVolumes& files, Progress& progress) {
    repeat_maps_around_atoms(scene, files);
    bool fitted = false;
    bool any = false;
    for (std::size_t i = first; i < scene.volumes.size(); ++i) {
        Layer& layer = scene.volumes[i];
        const std::optional<double> density =
            is_map(layer) && !layer.shell ? density_at_atoms(scene, layer) : std::nullopt;
        if (!density) continue;
        // Two fifths of the height of the atoms' peaks outlines them, whatever share of the map is solvent. A map that
        // is flat at the atoms is a difference map, and those are read at 3 σ.
        const Spread spread = spread_of(layer, progress);
        const double peaks = spread.sigmas_at(*density);
        const bool fits = peaks >= 0.5;
        layer.iso = spread.value_at(fits ? std::max(1.0, std::round(peaks * 4) / 10) : 3);
        layer.shell = Shell{.opacity = 0.22};
        if (!fits) layer.shell->colour = {0.35, 0.85, 0.4};
        const glm::dvec3 spacing = layer.voxels->info().spacing();
        layer.near_atoms = std::max(least_reach, std::ceil(25 * std::max({spacing.x, spacing.y, spacing.z})) / 10);
        fitted = fitted || fits;
        any = true;
    }
    for (SphereGroup& group : scene.spheres) {
        auto* atoms = std::get_if<Atoms>(&group);
        if (any && atoms != nullptr && atoms->radius_scale == 1) atoms->radius_scale = 0.35;
    }
    return fitted;
}

}  // namespace raylume
