#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

class ErasedVolume;

/// Whether erased voxels must become gaps. Otherwise they take a value that the layer does not show, if there is one:
/// that closes a surface where it is cut, lets the cut be shaded, and costs a frame no time and no memory.
bool erases_to_gaps(const Scene& scene, const Layer& layer);

/// Applies lassos, masks and distances from atoms by giving layers other voxels. As long as a layer is cut in the same
/// way it gets the same source, so what was uploaded of it stays good.
class Eraser {
public:
    /// The scene as it is to be drawn, or nothing if none of it is erased. Throws FileError or Cancelled.
    std::optional<Scene> applied_to(const Scene& scene, Progress& progress);

private:
    struct Cut {
        std::shared_ptr<const VoxelSource> whole;
        std::int64_t channel = 0;
        VolumeKind kind = VolumeKind::scalar;
        std::array<double, 2> range{};  ///< Of a sample of the values.
        std::shared_ptr<const ErasedVolume> erased;
    };

    [[nodiscard]] std::array<double, 2> range_of(Layer layer, Progress& progress) const;

    std::vector<Cut> cuts_;
};

}  // namespace raylume
