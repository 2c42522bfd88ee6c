#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/flag_values.h"
#include "app/viewer/keeping/settings.h"
#include "io/atoms/open_atoms.h"
#include "io/bulk/header_text.h"
#include "io/environment_file.h"
#include "io/load_scene.h"
#include "io/open_volume.h"
#include "io/presets/presets.h"
#include "io/raw_layout.h"
#include "render/kernel_file.h"
#include "scene/atom_look.h"
#include "scene/statistics.h"
#include "tests/fuzz/bundle.h"

namespace raylume::fuzz {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(std::string("broken: ") + promise);
}

/// A box from one corner of the volume, whose own last voxel must be the same when it is read alone.
void read_corner(const VoxelSource& source, bool far) {
    const VolumeInfo& info = source.info();
    VoxelRegion box{.channel = far ? info.channels - 1 : 0, .frame = far ? info.frames - 1 : 0};
    VoxelRegion last = box;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        box.size.at(axis) = std::min<std::int64_t>(info.size.at(axis), far ? 3 : 9);
        box.first.at(axis) = far ? info.size.at(axis) - box.size.at(axis) : 0;
        last.first.at(axis) = box.first.at(axis) + box.size.at(axis) - 1;
        last.size.at(axis) = 1;
    }
    std::vector<std::byte> voxel(size_of(info.type));
    std::vector<std::byte> voxels(static_cast<std::size_t>(voxel_count(box.size)) * voxel.size());
    source.read(box, voxels);
    source.read(last, voxel);
    require(std::ranges::equal(voxel, std::span(voxels).last(voxel.size())), "a voxel is the same in any region");
}

void use_volume(const fs::path& path, const OpenOptions& options) {
    Progress progress;
    for (auto level = open_volume(path, options, progress); level; level = level->coarser()) {
        const VolumeInfo& info = level->info();
        if (info.format == "pyramid") break;  // It is computed from all the voxels.
        require(info.channel_info.empty() || std::ssize(info.channel_info) == info.channels, "a ChannelInfo each");
        require(info.kind != VolumeKind::rgb || info.channels >= 3, "colours have three channels");
        for (const LabelInfo& label : info.labels) require(label.channel < info.channels, "labels have a channel");
        static_cast<void>(level->known_bounds({.size = info.size}));
        for (const bool far : {false, true}) read_corner(*level, far);
    }
}

OpenOptions with_series(const Input& input) {
    return input.arguments.empty() ? OpenOptions() : OpenOptions{.series = std::string(input.arguments[0])};
}

void volume_file(const Input& input) { use_volume(input.file, with_series(input)); }
void volume_folder(const Input& input) { use_volume(input.folder, with_series(input)); }
void zarr_store(const Input& input) { use_volume(input.file.parent_path(), with_series(input)); }

void raw_file(const Input& input) {
    use_volume(input.file,
               input.arguments.empty() ? OpenOptions() : OpenOptions{.raw = parse_raw_layout(input.arguments[0])});
}

/// What `info` and the default look make of whatever values and geometry a reader lets through.
void volume_values(const Input& input) {
    Progress progress;
    exact_statistics(*open_volume(input.file, {}, progress), progress);
    load_scene({&input.file, 1}, {}, progress);
}

void atoms(const Input& input) {
    Progress progress;
    const std::shared_ptr<const AtomSource> source = open_atoms(input.file, progress);
    const Atoms look{.source = source, .colour_by = source->info().columns.back(), .cell = true};
    const ShownAtoms shown = apply_look(source->frame(source->info().frames - 1), look, source->first_frame());
    for (std::int64_t i = 0; i < shown.count(); ++i) static_cast<void>(shown.at(i));
}

/// Whatever loads can be saved, and loads again.
void use_scene(const fs::path& path, const Input& input, LoadRequest request) {
    for (const std::string_view setting : input.arguments) {
        request.adjustments.settings.push_back(parse_setting(setting));
    }
    Progress progress;
    const fs::path saved = input.folder / "saved.json";
    save_scene(load_scene({&path, 1}, request, progress).scene, saved);
    try {
        load_scene({&saved, 1}, {}, progress);
    } catch (const Error& error) {
        throw std::logic_error(std::string("a saved scene does not load: ") + error.what());
    }
}

void scene(const Input& input) { use_scene(input.file, input, {}); }

void scene_like(const Input& input) {
    const fs::path data = input.folder / "other.nrrd";
    std::ofstream(data) << "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n\n01234567";
    use_scene(data, input, {.adjustments = {.like = input.file}});
}

void preset(const Input& input) {
    std::vector<std::string> warnings;
    const Preset found = read_preset(input.file, input.arguments.empty() ? "1" : input.arguments[0], warnings);
    require(std::ranges::is_sorted(found.transfer.points, {}, &TransferPoint::value), "points are in order");
    for (const TransferPoint& point : found.transfer.points) {
        require(std::isfinite(point.value + glm::length(point.colour) + point.opacity), "points are finite");
    }
}

void environment(const Input& input) { open_environment(input.file); }
void kernel(const Input& input) { read_kernel_file(input.file); }

void settings(const Input& input) {
    std::vector<std::string> warnings;
    viewer::change_settings(input.file.parent_path(), [](viewer::Settings&) {}, warnings);
    warnings.clear();
    viewer::read_settings(input.file.parent_path(), warnings);
    require(warnings.empty(), "settings that were written can be read");
}

void pyramid(const Input& input) {
    TileStore tiles(fuzzed_pyramid_shape(), input.file, fuzzed_pyramid_identity);
    static_cast<void>(tiles.source_bounds().of({.size = tiles.shape().sizes[0]}));
    for (std::size_t level = tiles.first_level(); level < tiles.shape().sizes.size(); ++level) {
        const VoxelRegion whole{.size = tiles.shape().sizes[level]};
        std::vector<std::byte> voxels(static_cast<std::size_t>(voxel_count(whole.size)));
        tiles.read(level, {whole, 1, voxels.data()});
        static_cast<void>(tiles.known_bounds(level, whole));
    }
}

// tools/fuzz.py knows which kinds of target take a folder, and which JSON file is whose.
constexpr Target table[] = {
    {"nrrd", ".nrrd .nhdr", volume_file},
    {"nifti", ".nii .hdr .img", volume_file},
    {"metaimage", ".mha .mhd", volume_file},
    {"mrc", ".mrc .map .rec .ccp4", volume_file},
    {"npy", ".npy", volume_file},
    {"raw", ".raw .bin .dat .vol", raw_file},
    {"vtk", ".vtk", volume_file},
    {"vti", ".vti", volume_file},
    {"tiff", ".tif .tiff", volume_file},
    {"ome_tiff", ".ome.tif .ome", volume_file},
    {"stack", ".png .tif", volume_folder},
    {"dicom", ".dcm", volume_folder},
    {"zarr2", ".zarray .zattrs .zgroup", zarr_store},
    {"zarr3", "zarr.json", zarr_store},
    {"values", ".nii .nrrd", volume_values},
    {"pdb", ".pdb .pdbqt", atoms},
    {"mmcif", ".cif", atoms},
    {"xyz", ".xyz .extxyz", atoms},
    {"lammps", ".lammpstrj .dump", atoms},
    {"gro", ".gro", atoms},
    {"csv", ".csv .tsv", atoms},
    {"scene", ".json", scene},
    {"scene_like", ".json", scene_like},
    {"preset_own", ".json", preset},
    {"preset_paraview", ".json", preset},
    {"preset_slicer", ".json", preset},
    {"preset_vp", ".vp", preset},
    {"preset_clut", ".clut", preset},
    {"environment", ".hdr .exr", environment},
    {"settings", "settings.json", settings},
    {"kernel", ".cubin .fatbin .ptx", kernel},
    {"pyramid", ".pyramid", pyramid},
};

bool takes(const Target& target, std::string_view file) {
    std::string name = header_text::lower(file);
    if (name.ends_with(".gz")) name.resize(name.size() - 3);
    return std::ranges::any_of(header_text::split(target.endings),
                               [&](std::string_view ending) { return name.ends_with(ending); });
}

}  // namespace

std::span<const Target> targets() { return table; }

const Target* target_named(std::string_view name) {
    const Target* found = std::ranges::find(table, name, &Target::name);
    return found == std::end(table) ? nullptr : found;
}

bool run(const Target& target, std::string_view bundle, const fs::path& folder) {
    const Bundle parts(bundle);
    if (parts.files.empty() || !takes(target, parts.files[0].name)) return false;
    parts.unpack(folder);
    if (std::error_code too_long; !fs::is_regular_file(folder / parts.files[0].name, too_long)) return false;
    try {
        target.use({folder, folder / parts.files[0].name, parts.arguments});
    } catch (const std::bad_alloc&) {
        return true;
    } catch (const Error& refusal) {
        // Readers pass on any exception's message, but that of a library's own check means nothing to a user.
        // None starts with a letter that could end an escape in quoted input, as the b of basic_string does in \b.
        for (const char* words : {"_M_", "sic_string", "::at", "optional access", "std::", "json.exception"}) {
            const bool said = std::string_view(refusal.what()).find(words) != std::string_view::npos;
            if (said && bundle.find(words) == std::string_view::npos) throw std::logic_error(refusal.what());
        }
    }
    return true;
}

}  // namespace raylume::fuzz
