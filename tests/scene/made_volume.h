#pragma once
#include <memory>

#include "scene/memory_volume.h"

namespace raylume::test {

/// A volume whose stored values are `formula(x, y, z, grid)`, with grids numbered channel fastest, then frame.
template <typename Formula>
std::shared_ptr<MemoryVolume> made_volume(const VolumeInfo& info, Formula formula) {
    using Voxel = decltype(formula(0, 0, 0, 0));
    auto volume = std::make_shared<MemoryVolume>(info);
    for (int grid = 0; grid < info.channels * info.frames; ++grid) {
        auto voxel = volume->voxels<Voxel>(grid % info.channels, grid / info.channels).begin();
        for (int z = 0; z < info.size[2]; ++z) {
            for (int y = 0; y < info.size[1]; ++y) {
                for (int x = 0; x < info.size[0]; ++x) *voxel++ = formula(x, y, z, grid);
            }
        }
    }
    return volume;
}

}  // namespace raylume::test
