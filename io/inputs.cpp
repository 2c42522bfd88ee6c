#include "io/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/atoms/open_atoms.h"
#include "io/builtins.h"
#include "io/bulk/header_text.h"
#include "io/formats/reader.h"
#include "io/open_volume.h"

namespace raylume {

namespace fs = std::filesystem;

bool is_scene_input(const fs::path& input) {
    if (is_builtin(input)) return input == builtin_spheres_name;
    const std::string name = header_text::lower(input.filename().string());
    return name.ends_with(".json") && name != "zarr.json";
}

bool is_atoms_input(const fs::path& input, const OpenOptions& options) {
    if (input.empty() || is_builtin(input) || is_scene_input(input) || options.raw) return false;
    const Probe probe(input);
    return holds_atoms(probe) && !looks_like_a_volume(probe);
}

std::shared_ptr<const VoxelSource> open_volume_input(const fs::path& input, const OpenOptions& options,
                                                     Progress& progress) {
    if (input.empty()) throw Error("the name of an input is empty");
    return is_builtin(input) ? builtin_volume(input, options) : open_volume(input, options, progress);
}

std::vector<std::string> notes_on(const VolumeInfo& info, const OpenOptions& options) {
    std::vector<std::string> notes = info.notes;
    const auto opened = std::ranges::find(info.series, true, &SeriesInfo::opened);
    if (opened != info.series.end() && !options.series) {
        notes.push_back(fmt::format("opened '{}', one of {} series; `info` lists them and --series chooses", opened->id,
                                    info.series.size()));
    }
    if (options.raw && info.format != "raw") notes.emplace_back("has a header, so the raw layout is not used");
    return notes;
}

std::vector<std::string> notes_on(const VoxelSource& voxels, const OpenOptions& options) {
    VolumeInfo info = voxels.info();
    // The levels that a file holds are listed among its series, but nobody need choose between them.
    std::size_t levels = 1;
    for (auto level = voxels.coarser(); level && level->info().format == info.format; level = level->coarser())
        ++levels;
    if (info.series.size() <= levels) info.series.clear();
    return notes_on(info, options);
}

fs::path resolved(const fs::path& input) {
    if (input.empty() || is_builtin(input)) return input;
    std::error_code failure;
    const fs::path whole = fs::absolute(input, failure);
    const fs::path folder = failure ? fs::path() : fs::weakly_canonical(whole.parent_path(), failure);
    if (failure) throw FileError(input, failure.message());
    const fs::path path = (folder / whole.filename()).lexically_normal();
    return path.has_filename() ? path : path.parent_path();
}

void OpenedVolumes::keep(const Scene& scene) {
    opened_.insert(opened_.end(), scene.volumes.begin(), scene.volumes.end());
    for (const SphereGroup& group : scene.spheres) {
        if (const auto* atoms = std::get_if<Atoms>(&group)) opened_atoms_.push_back(*atoms);
    }
}

void OpenedVolumes::open(Atoms& atoms) {
    const fs::path as_given = atoms.path;
    atoms.path = resolved(as_given);
    if (const auto same = std::ranges::find(opened_atoms_, atoms.path, &Atoms::path); same != opened_atoms_.end()) {
        atoms.source = same->source;
        return;
    }
    atoms.source = open_atoms(as_given, progress_);
    opened_atoms_.push_back(atoms);
    for (const std::string& note : atoms.source->info().notes) {
        warnings_.push_back(fmt::format("{}: {}", as_given.string(), note));
    }
}

void OpenedVolumes::open(Layer& layer) {
    const fs::path as_given = layer.path;
    layer.path = resolved(as_given);
    const auto same = std::ranges::find_if(
        opened_, [&](const Layer& other) { return other.path == layer.path && other.options == layer.options; });
    if (same != opened_.end()) {
        layer.voxels = same->voxels;
        return;
    }
    layer.voxels = open_volume_input(as_given, layer.options, progress_);
    opened_.push_back(layer);
    for (const std::string& note : notes_on(*layer.voxels, layer.options)) {
        warnings_.push_back(fmt::format("{}: {}", as_given.string(), note));
    }
}

}  // namespace raylume
