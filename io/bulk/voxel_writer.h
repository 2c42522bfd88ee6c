#pragma once
#include <string_view>

#include "io/output_file.h"
#include "scene/progress.h"
#include "scene/volume.h"

namespace raylume {

/// How a format wants its voxels, which are always written in native byte order.
struct VoxelOutput {
    VoxelType type = VoxelType::uint8;  ///< The source's own, or int16, int32, float32 or float64.
    bool apply_slope = false;           ///< The type must hold the results.
    bool interleave = false;            ///< Channel, x, y, z, frame. Otherwise x, y, z, frame, channel.
    bool gzip = false;
};

/// Appends `prefix` and the voxels, a few slabs at a time and on all cores. With gzip, both go into a single member,
/// since many readers stop after the first.
void write_voxels(const VoxelSource& source, const VoxelOutput& output, std::string_view prefix, OutputFile& file,
                  Progress& progress);

}  // namespace raylume
