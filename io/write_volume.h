#pragma once
#include <filesystem>

#include "io/output_file.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// Throws FileError unless the name ends in .nrrd, .nii or .nii.gz, in any letter case.
void check_volume_output_name(const std::filesystem::path& path);

/// Writes all channels and frames, in the format that the name asks for. On failure an older file stays whole.
/// Throws FileError or Cancelled.
void write_volume(const VoxelSource& source, const std::filesystem::path& path, Progress& progress);

/// The same, into a file that the caller commits.
void write_volume(const VoxelSource& source, OutputFile& file, Progress& progress);

}  // namespace raylume
