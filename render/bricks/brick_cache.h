#pragma once
#include "render/bricks/covering.h"

namespace raylume {

/// The layers that are drawn from bricks, and the passes that find and fetch what their rays need.
class BrickCache {
public:
    explicit BrickCache(Device& device) : device_(device) {}

    /// Keeps these layers from now on, in at most so many bytes. Throws FileError if that is too little for one.
    void keep(std::span<const Layer* const> layers, std::uint64_t bytes);

    /// Makes the `index`th of them the launch's next layer. It is the `place`th of the scene.
    void add_to(Launch& launch, std::size_t index, std::size_t place, const Layer& layer,
                const bricks::Viewing& viewing, Progress& progress);

    /// Has the work done for all of `whole`. Without patience that is exact: it repeats or rehearses the work until no
    /// ray misses a brick, in parts if it must. With patience the work runs once, and what it missed is sent for.
    /// Before each run it updates the launch's page tables, and a bricked layer's settings if they have changed.
    void cover(Launch& launch, const PixelRect& whole, const BrickWork& work, Canvas& canvas, Progress& progress,
               BrickReport& report);

    /// Whether the first pool has a gradient cache from now on, given so many bytes for one.
    bool keep_gradients(std::uint64_t room) { return state_.kept.front().layer.pool().keep_gradients(room); }

    /// Of the layer where each is greatest.
    [[nodiscard]] bricks::LastingBricks lasting_bricks() const;

    /// See BrickReport::pyramid_share.
    [[nodiscard]] double share_built() const;

    /// Null if the volume is none of its pools.
    [[nodiscard]] const TransferTables* tables_of(const DeviceVolume& volume) const;
    [[nodiscard]] const TexelMeaning* meaning_of(const DeviceVolume& volume) const;

    [[nodiscard]] std::uint64_t bytes() const;

private:
    Device& device_;
    std::uint64_t allowed_bytes_ = 0;
    bricks::Streaming state_;
};

/// For a frame that has been covered twice: adds what the other time left to do.
void add_unfinished(BrickReport& report, const BrickReport& other);

}  // namespace raylume
