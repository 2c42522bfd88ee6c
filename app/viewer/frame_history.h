#pragma once
#include <map>
#include <vector>

#include "app/viewer/drawing/frame.h"

namespace raylume::viewer {

/// The times of recent frames on one device.
class FrameHistory {
public:
    static constexpr std::size_t length = 120;

    void record(const Frame& frame);

    /// Milliseconds for one ray a pixel, oldest first.
    [[nodiscard]] const std::vector<float>& times() const { return times_; }

    /// Of the last full-size frame from that memory, since the spheres or the size changed.
    [[nodiscard]] std::optional<double> kernel_ms(SphereMemory memory) const;
    void set_kernel_ms(SphereMemory memory, double milliseconds) { kernel_ms_[memory] = milliseconds; }

private:
    std::vector<float> times_;
    std::map<SphereMemory, double> kernel_ms_;
    std::shared_ptr<const FrameRequest> last_;
};

}  // namespace raylume::viewer
