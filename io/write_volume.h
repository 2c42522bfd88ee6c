#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "io/output_file.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// Throws FileError unless the name ends in .nrrd, .nii, .nii.gz or .zarr, in any letter case.
void check_volume_output_name(const std::filesystem::path& path);

/// Whether the name asks for an OME-Zarr, which is a folder and so no OutputFile.
bool names_zarr_store(const std::filesystem::path& path);

/// Says what of the volume other programs will not find in an OME-Zarr, if anything.
std::optional<std::string> note_on_zarr_store(const VolumeInfo& info);

/// Writes all channels and frames, in the format that the name asks for. On failure an older file stays whole.
/// Throws FileError or Cancelled.
void write_volume(const VoxelSource& source, const std::filesystem::path& path, Progress& progress);

/// The same, into a file that the caller commits.
void write_volume(const VoxelSource& source, OutputFile& file, Progress& progress);

}  // namespace raylume
