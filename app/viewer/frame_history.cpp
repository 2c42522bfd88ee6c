#include "app/viewer/frame_history.h"

namespace raylume::viewer {

void FrameHistory::record(const Frame& frame) {
    if (times_.size() == length) times_.erase(times_.begin());
    times_.push_back(static_cast<float>(frame.milliseconds / frame.pass.samples));

    const FrameRequest& request = *frame.request;
    if (last_ && last_ != frame.request &&
        (last_->epoch != request.epoch || last_->goal.width != request.goal.width ||
         last_->goal.height != request.goal.height || last_->scene.spheres != request.scene.spheres ||
         last_->scene.shadows != request.scene.shadows)) {
        comparison_.clear();
    }
    last_ = frame.request;
}

}  // namespace raylume::viewer
