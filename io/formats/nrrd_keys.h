#pragma once
#include <string>

#include "io/formats/nrrd_header.h"
#include "scene/volume.h"

// What the values mean, as "key:=value" lines say it: 3D Slicer's segments, the modality, and channel names.
namespace raylume {

void read_nrrd_keys(const NrrdHeader& header, VolumeInfo& info);

/// The header lines that read_nrrd_keys() reads.
std::string format_nrrd_keys(const VolumeInfo& info);

}  // namespace raylume
