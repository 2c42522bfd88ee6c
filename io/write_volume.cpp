#include "io/write_volume.h"

#include <fmt/format.h>

#include <vector>

#include "io/bulk/header_text.h"
#include "io/formats/nifti_writer.h"
#include "io/formats/nrrd_writer.h"
#include "io/formats/zarr_writer.h"
#include "scene/error.h"

namespace raylume {
namespace {

enum class Format : std::uint8_t { nrrd, nifti, gzipped_nifti };

Format format_of(const std::filesystem::path& path) {
    const std::string name = header_text::lower(path.filename().string());
    if (name.ends_with(".nrrd")) return Format::nrrd;
    if (name.ends_with(".nii")) return Format::nifti;
    if (name.ends_with(".nii.gz")) return Format::gzipped_nifti;
    throw FileError(path, "the name must end in .nrrd, .nii or .nii.gz, or in .zarr for a folder of OME-Zarr");
}

}  // namespace

void check_volume_output_name(const std::filesystem::path& path) {
    if (!names_zarr_store(path)) format_of(path);
}

bool names_zarr_store(const std::filesystem::path& path) {
    return header_text::lower((path.has_filename() ? path : path.parent_path()).filename().string()).ends_with(".zarr");
}

std::optional<std::string> note_on_zarr_store(const VolumeInfo& info) {
    std::vector<std::string_view> parts;
    if (!lies_along_axes(info)) parts.emplace_back("the orientation and origin");
    if (info.anatomical) parts.emplace_back("the patient's frame");
    if (info.slope != 1 || info.intercept != 0) parts.emplace_back("the slope and intercept");
    if (info.kind == VolumeKind::labels) parts.emplace_back("the meaning of the labels");
    if (parts.empty()) return std::nullopt;
    return fmt::format("kept in the attribute 'raylume', which other programs do not read: {}", fmt::join(parts, "; "));
}

void write_volume(const VoxelSource& source, OutputFile& file, Progress& progress) {
    const Format format = format_of(file.path());
    if (format == Format::nrrd) return write_nrrd(source, file, progress);
    write_nifti(source, format == Format::gzipped_nifti, file, progress);
}

void write_volume(const VoxelSource& source, const std::filesystem::path& path, Progress& progress) {
    if (names_zarr_store(path)) {
        OutputStore store(path);
        write_zarr(source, store, progress);
        progress.throw_if_cancelled();
        return store.commit();
    }
    OutputFile file(path);
    write_volume(source, file, progress);
    file.commit();
}

}  // namespace raylume
