#pragma once
#include <memory>

#include "io/pyramid/source_files.h"

namespace raylume {

/// The levels of a volume with no more voxels than these are quick enough to compute as they are read.
inline constexpr std::int64_t most_voxels_without_pyramid = 1 << 24;

/// The same volume, whose own levels are followed by built ones if the last has more than `most_voxels`, which must be
/// 64³ or more. It reads and starts nothing: docs/large-data.md says when they are built.
std::shared_ptr<const VoxelSource> with_pyramid(std::shared_ptr<const VoxelSource> volume, SourceFiles files,
                                                std::int64_t most_voxels = most_voxels_without_pyramid);

}  // namespace raylume
