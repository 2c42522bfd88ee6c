#pragma once
#include "io/dicom/instance.h"
#include "scene/progress.h"

namespace raylume::dicom {

/// Reads the header of every DICOM file in and below a folder.
std::vector<Instance> scan_folder(const std::filesystem::path& folder, Progress& progress);

/// Reads the header of a file, which comes first, and of those beside it.
std::vector<Instance> scan_beside(const std::filesystem::path& file, Progress& progress);

/// True for the index of a DICOM disc.
bool is_dicomdir(const std::filesystem::path& file);

}  // namespace raylume::dicom
