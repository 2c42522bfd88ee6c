#pragma once
#include <vector>

#include "app/viewer/drawing/frame.h"
#include "render/compare_memories.h"

namespace raylume::viewer {

/// The times of recent frames on one device.
class FrameHistory {
public:
    static constexpr std::size_t length = 120;

    void record(const Frame& frame);

    /// Milliseconds for one ray a pixel, oldest first.
    [[nodiscard]] const std::vector<float>& times() const { return times_; }

    /// Empty unless the memory modes were compared since the spheres, their light or the size changed.
    [[nodiscard]] const std::vector<MemoryTiming>& comparison() const { return comparison_; }
    void set_comparison(std::vector<MemoryTiming> timings) { comparison_ = std::move(timings); }

private:
    std::vector<float> times_;
    std::vector<MemoryTiming> comparison_;
    std::shared_ptr<const FrameRequest> last_;
};

}  // namespace raylume::viewer
