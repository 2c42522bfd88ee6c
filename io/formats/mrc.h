#pragma once
#include "io/formats/reader.h"
#include "scene/repeated_map.h"

namespace raylume {

bool is_mrc(const Probe& probe);

/// MRC and CCP4 maps, gzipped or not, placed in the frame of their atomic model.
std::shared_ptr<const VoxelSource> open_mrc(const Probe& probe, const OpenOptions& options, Progress& progress);

/// The cell and the space group's symmetry. Nothing for another format, or a map that states no cell.
std::optional<Crystal> crystal_of_mrc(const Probe& probe);

}  // namespace raylume
