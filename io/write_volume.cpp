#include "io/write_volume.h"

#include "io/bulk/header_text.h"
#include "io/formats/nifti_writer.h"
#include "io/formats/nrrd_writer.h"
#include "scene/error.h"

namespace raylume {
namespace {

enum class Format : std::uint8_t { nrrd, nifti, gzipped_nifti };

Format format_of(const std::filesystem::path& path) {
    const std::string name = header_text::lower(path.filename().string());
    if (name.ends_with(".nrrd")) return Format::nrrd;
    if (name.ends_with(".nii")) return Format::nifti;
    if (name.ends_with(".nii.gz")) return Format::gzipped_nifti;
    throw FileError(path, "the name must end in .nrrd, .nii or .nii.gz");
}

}  // namespace

void check_volume_output_name(const std::filesystem::path& path) { format_of(path); }

void write_volume(const VoxelSource& source, OutputFile& file, Progress& progress) {
    const Format format = format_of(file.path());
    if (format == Format::nrrd) return write_nrrd(source, file, progress);
    write_nifti(source, format == Format::gzipped_nifti, file, progress);
}

void write_volume(const VoxelSource& source, const std::filesystem::path& path, Progress& progress) {
    OutputFile file(path);
    write_volume(source, file, progress);
    file.commit();
}

}  // namespace raylume
