#include "app/viewer/frame_history.h"

namespace raylume::viewer {

void FrameHistory::record(const Frame& frame) {
    if (times_.size() == length) times_.erase(times_.begin());
    times_.push_back(static_cast<float>(frame.milliseconds / frame.pass.samples));

    const FrameRequest& request = *frame.request;
    if (last_ && last_ != frame.request &&
        (last_->epoch != request.epoch || last_->goal.width != request.goal.width ||
         last_->goal.height != request.goal.height || last_->scene.spheres != request.scene.spheres)) {
        kernel_ms_.clear();
    }
    last_ = frame.request;
    // A pass that keeps its samples also pays for storing them, so it counts only until a plain one is known.
    if (frame.pass.fills(request.goal) && (!frame.pass.keep_samples || !kernel_ms_.contains(frame.report.memory))) {
        set_kernel_ms(frame.report.memory, frame.report.kernel_ms / frame.pass.samples);
    }
}

std::optional<double> FrameHistory::kernel_ms(SphereMemory memory) const {
    const auto found = kernel_ms_.find(memory);
    return found == kernel_ms_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace raylume::viewer
