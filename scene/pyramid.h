#pragma once
#include <memory>
#include <vector>

#include "scene/volume.h"

namespace raylume {

using Levels = std::vector<std::shared_ptr<const VoxelSource>>;

/// A volume and ever coarser ones: its own as far as they serve, and then computed ones, until no side is above
/// `top_side`. It reads no voxels.
///
/// Along each axis a level's spacing is the one before times 1, 2, 4 or 8, give or take the rounding of its size; its
/// `index_to_world` says exactly. Counted in its own voxels, it strays by at most 1.5 from where that power of two
/// would put it, and not at all along an axis that was never reduced. Type, slope, channels and frames are the same.
Levels levels_of(const std::shared_ptr<const VoxelSource>& volume, std::int64_t top_side);

/// For a volume that is drawn as `kind`. As labels, no level has a value that the volume lacks, whatever its file says.
Levels levels_of(const std::shared_ptr<const VoxelSource>& volume, std::int64_t top_side, VolumeKind kind);

/// The volume and those of its own levels that keep the promise above.
Levels own_levels_of(const std::shared_ptr<const VoxelSource>& volume);

/// What a source also is if its levels hold means, but it can have others.
class LevelsAsLabels {
public:
    virtual ~LevelsAsLabels() = default;

    /// Like VoxelSource::coarser(), had the file said that it is a label map.
    [[nodiscard]] virtual std::shared_ptr<const VoxelSource> coarser_as_labels() const = 0;
};

}  // namespace raylume
