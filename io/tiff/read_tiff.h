#pragma once
#include "io/formats/reader.h"
#include "io/imaging/plane_set.h"

namespace raylume {

/// Multi-page TIFF, ImageJ hyperstacks and OME-TIFF, the last from any file of a set.
std::shared_ptr<const VoxelSource> read_tiff(const Probe& probe, const OpenOptions& options, Progress& progress);

/// Finds the planes without decoding them.
PlaneSet describe_tiff(const std::filesystem::path& path, const OpenOptions& options, Progress& progress);

/// The same for one file among the slices of a folder. Programs that split a stack into files often copy its
/// description into each, so a lone page is taken as one slice whatever that says.
PlaneSet describe_tiff_slice(const std::filesystem::path& path, Progress& progress);

}  // namespace raylume
