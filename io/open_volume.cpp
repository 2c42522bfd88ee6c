#include "io/open_volume.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <glm/matrix.hpp>

#include "io/atoms/open_atoms.h"
#include "io/bulk/checks.h"
#include "io/bulk/data_files.h"
#include "io/bulk/header_text.h"
#include "io/bulk/opened_files.h"
#include "io/formats/imaging.h"
#include "io/formats/legacy_vtk.h"
#include "io/formats/metaimage.h"
#include "io/formats/mrc.h"
#include "io/formats/nifti.h"
#include "io/formats/npy.h"
#include "io/formats/nrrd.h"
#include "io/formats/raw.h"
#include "io/formats/unread_formats.h"
#include "io/formats/vti.h"
#include "io/pyramid/with_pyramid.h"
#include "scene/forwarding_volume.h"

namespace raylume {
namespace {

// The first reader that recognises the content opens it, so those with a sure signature come first.
constexpr VolumeReader readers[] = {
    {"NRRD", ".nrrd .nhdr", is_nrrd, open_nrrd},
    {"NumPy", ".npy", is_npy, open_npy},
    {"Zarr", ".zarr", is_zarr, open_zarr},
    {"DICOM", ".dcm .dicom .ima", is_dicom, open_dicom},
    {"TIFF", ".tif .tiff .btf .tf2 .tf8", is_tiff, open_tiff},
    {"image stack", ".png", is_image_stack, open_image_stack},
    {"VTK", ".vtk", is_legacy_vtk, open_legacy_vtk},
    {"VTI", ".vti", is_vti, open_vti},
    {"MetaImage", ".mha .mhd", is_metaimage, open_metaimage},
    {"NIfTI", ".nii .hdr .img", is_nifti, open_nifti},
    {"MRC", ".mrc .map .rec .ccp4 .mrcs .st .ali", is_mrc, open_mrc},
    {"raw", ".raw .bin .dat .vol", is_named_raw, open_raw},
};

bool has_extension(const VolumeReader& reader, const Probe& probe) {
    return std::ranges::count(header_text::split(reader.extensions), probe.extension) > 0;
}

template <typename Predicate>
const VolumeReader* find_reader(Predicate accepts) {
    const auto* const found = std::ranges::find_if(readers, accepts);
    return found == std::end(readers) ? nullptr : found;
}

/// People also pick the data file of a detached header.
std::optional<std::filesystem::path> header_beside(const Probe& probe) {
    if (probe.extension != ".raw" && probe.extension != ".zraw") return std::nullopt;
    const auto nrrd = find_beside(probe.path, probe.stem() + ".nhdr");
    return nrrd ? nrrd : find_beside(probe.path, probe.stem() + ".mhd");
}

void refuse_if_known_inside(Probe probe) {
    probe.head = probe.inflated_head;
    if (const VolumeReader* reader = find_reader([&](const VolumeReader& each) { return each.recognises(probe); })) {
        throw Error(fmt::format("{} is not read from inside gzip: unpack the file first", reader->name));
    }
}

[[noreturn]] void refuse_unknown(const Probe& probe) {
    if (probe.folder) {
        throw Error(
            "the folder holds no DICOM series, TIFF or PNG slices, or Zarr image: open a file or folder inside it");
    }
    if (holds_atoms(probe)) throw Error("this holds atoms or particles, and no volume");
    if (const auto advice = advice_on_unread_format(probe.extension)) throw Error(*advice);
    std::vector<std::string_view> names;
    for (const VolumeReader& reader : readers) names.push_back(reader.name);
    throw Error(fmt::format("the format is none of {}, {}. If it has no header, give --raw WxHxD:TYPE",
                            fmt::join(names, ", "), atom_format_names));
}

std::shared_ptr<const VoxelSource> open_as_stored(const Probe& probe, const OpenOptions& options, Progress& progress) {
    const VolumeReader* reader = find_reader([&](const VolumeReader& each) { return each.recognises(probe); });
    // Voxels can look like a header by chance, so a stated layout yields only to content and name together.
    if (options.raw && !probe.folder && (reader == nullptr || !has_extension(*reader, probe))) {
        return open_raw(probe, options, progress);
    }
    if (!options.raw && !probe.folder && (reader == nullptr || reader->open == open_raw)) {
        if (const auto header = header_beside(probe)) return open_as_stored(Probe(*header), options, progress);
    }
    if (reader == nullptr && probe.gzipped) refuse_if_known_inside(probe);
    if (reader == nullptr) reader = find_reader([&](const VolumeReader& each) { return has_extension(each, probe); });
    if (reader == nullptr) refuse_unknown(probe);
    return reader->open(probe, options, progress);
}

/// Another source, and its levels, with a new voxel size. Its directions and the centre of its first voxel stay.
class RespacedVolume final : public ForwardingVolume {
public:
    RespacedVolume(const std::shared_ptr<const VoxelSource>& volume, const glm::dvec3& spacing)
        : RespacedVolume(volume, stretch_to(volume->info(), spacing), volume->info().index_to_world[3]) {
        // Exactly as they were given.
        info_.index_to_world = respaced(volume->info().index_to_world, spacing);
        check_volume_info(info_);
    }

    /// Stretches the world about a point.
    RespacedVolume(const std::shared_ptr<const VoxelSource>& level, const glm::dmat3& stretch, const glm::dvec3& fixed)
        : ForwardingVolume(level), info_(level->info()) {
        const glm::dvec3 origin = fixed + stretch * (glm::dvec3(info_.index_to_world[3]) - fixed);
        info_.index_to_world = glm::dmat4(stretch * glm::dmat3(info_.index_to_world));
        info_.index_to_world[3] = glm::dvec4(origin, 1);
        info_.spacing_known = true;
        if (const auto next = level->coarser()) coarser_ = std::make_shared<RespacedVolume>(next, stretch, fixed);
    }

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }
    [[nodiscard]] std::shared_ptr<const VoxelSource> coarser() const override { return coarser_; }

private:
    static glm::dmat4 respaced(glm::dmat4 matrix, const glm::dvec3& spacing) {
        for (int axis = 0; axis < 3; ++axis) {
            if (!(spacing[axis] > 0 && std::isfinite(spacing[axis]))) throw Error("the spacing must be above zero");
            matrix[axis] = matrix[axis] / glm::length(matrix[axis]) * spacing[axis];
        }
        return matrix;
    }

    static glm::dmat3 stretch_to(const VolumeInfo& info, const glm::dvec3& spacing) {
        return glm::dmat3(respaced(info.index_to_world, spacing)) * glm::inverse(glm::dmat3(info.index_to_world));
    }

    VolumeInfo info_;
    std::shared_ptr<const VoxelSource> coarser_;
};

}  // namespace

bool looks_like_a_volume(const Probe& probe) {
    return find_reader([&](const VolumeReader& each) { return each.recognises(probe); }) != nullptr;
}

std::shared_ptr<const VoxelSource> open_volume(const std::filesystem::path& path, const OpenOptions& options,
                                               Progress& progress) {
    try {
        progress.throw_if_cancelled();
        const auto opened = std::chrono::system_clock::now();
        const OpenedFiles read;
        const Probe probe(path);
        std::shared_ptr<const VoxelSource> source = open_as_stored(probe, options, progress);
        check_volume_info(source->info());
        if (options.cover) {
            const std::optional<Crystal> crystal = crystal_of_mrc(probe);
            if (!crystal) throw Error("'cover' needs an MRC or CCP4 map that states its cell");
            source = std::make_shared<RepeatedMap>(std::move(source), *crystal, *options.cover);
        }
        if (options.spacing) source = std::make_shared<RespacedVolume>(source, *options.spacing);
        if (options.cover || voxel_count(source->info().size) <= most_voxels_without_pyramid) return source;
        return with_pyramid(source, {probe, options, source->info(), read.paths(), opened});
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError& error) {
        if (std::string_view(error.what()).starts_with(path.string())) throw;
        throw FileError(path, error.what());  // A data file failed: name the header too.
    } catch (const std::bad_alloc&) {
        throw FileError(path, "there is not enough memory to read it");
    } catch (const std::exception& error) {
        throw FileError(path, error.what());
    }
}

}  // namespace raylume
