#pragma once
#include "render/layer_cache.h"
#include "render/part.h"
#include "render/rays/part_layout.h"

namespace raylume {

/// The host's side of render/rays/part.h.
class PartFilm {
public:
    PartFilm(Device& device, const LayerCache& layers) : device_(device), layers_(layers) {}

    /// Turns a launch that would draw the block's layers whole into the pass that draws their part.
    void prepare(const BlockPart& part, const SceneSpace& space, Launch& launch);

    /// Call it before each run of that launch: what the texels of a layer in bricks mean may have changed.
    void describe_layers(const BlockPart& part, const SceneSpace& space, const Launch& launch);

    /// Fills in the part's fragments.
    void read(const BlockPart& part) const;

    [[nodiscard]] std::uint64_t bytes() const { return store_ ? store_->bytes() : 0; }

private:
    Device& device_;
    const LayerCache& layers_;
    std::unique_ptr<DeviceStore> store_;
};

}  // namespace raylume
