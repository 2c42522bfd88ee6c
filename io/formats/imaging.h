#pragma once
#include <filesystem>

#include "io/formats/reader.h"

// The formats whose readers are in the imaging module. Telling them apart needs no library; opening one loads it.
namespace raylume {

/// A DICOM file, with or without the preamble, or a folder that has one somewhere below it.
bool is_dicom(const Probe& probe);
bool is_dicom_file(const std::filesystem::path& path);
std::shared_ptr<const VoxelSource> open_dicom(const Probe& probe, const OpenOptions& options, Progress& progress);

/// A TIFF file, or the XML companion of an OME-TIFF set.
bool is_tiff(const Probe& probe);
std::shared_ptr<const VoxelSource> open_tiff(const Probe& probe, const OpenOptions& options, Progress& progress);

/// A folder of TIFF or PNG slices, or one PNG slice.
bool is_image_stack(const Probe& probe);
bool is_slice_file(const std::filesystem::directory_entry& entry);
std::shared_ptr<const VoxelSource> open_image_stack(const Probe& probe, const OpenOptions& options, Progress& progress);

/// A Zarr group or array, or one of its metadata files.
bool is_zarr(const Probe& probe);
std::shared_ptr<const VoxelSource> open_zarr(const Probe& probe, const OpenOptions& options, Progress& progress);

}  // namespace raylume
