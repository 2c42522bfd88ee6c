#pragma once
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "scene/region_buffer.h"

namespace raylume {

/// Stands in for every level of one channel of one frame: point samples of as many slices as a second allows.
class Sketch {
public:
    /// `source` must outlive draw().
    Sketch(const VoxelSource& source, std::int64_t channel, std::int64_t frame);

    /// Takes the samples, in slices that lie ever closer. Throws Cancelled.
    void draw(const std::stop_token& stop);

    /// Fills a part of a level of `size` from the nearest samples so far. Just after the start it waits a little.
    void fill(const Extent& size, const VoxelRegion& part, const RegionBuffer& out) const;

private:
    using Clock = std::chrono::steady_clock;

    void draw_slice(std::int64_t z, const std::stop_token& stop);
    [[nodiscard]] std::vector<const std::byte*> nearest_slices() const;

    const VoxelSource& source_;
    VoxelRegion whole_;  ///< Of the sketch's own grid.
    Clock::time_point start_ = Clock::now();

    mutable std::mutex mutex_;
    mutable std::condition_variable drawn_;
    std::vector<std::vector<std::byte>> slices_;  ///< Empty until drawn, and never changed afterwards.
    bool any_drawn_ = false;
    bool finished_ = false;
};

}  // namespace raylume
