#pragma once
#include <memory>
#include <optional>
#include <utility>

#include "app/viewer/drawing/frame.h"
#include "scene/light_paths.h"

namespace raylume::viewer {

/// Knows which samples of path mode the renderer holds, so that an edit which leaves them true does not start anew.
class FilmMemory {
public:
    void forget() { request_.reset(); }

    void record(std::shared_ptr<const FrameRequest> request, const Pass& pass) {
        const bool is_final = !pass.awaits_detail() && pass.bricks != BrickState::in_parts;
        request_ = is_final ? std::move(request) : nullptr;
        pass_ = pass;
    }

    /// The pass that shows those samples again, as this request wants them shown, if they suit it.
    [[nodiscard]] std::optional<Pass> pass_for(const FrameRequest& request) const {
        const bool suits = request_ && pass_.fills(request.goal) && !request.goal.continuous &&
                           request_->options == request.options && request_->scene.camera == request.scene.camera &&
                           light_paths_of(request_->scene) == light_paths_of(request.scene);
        if (!suits) return std::nullopt;
        return Pass{pass_.width, pass_.height, pass_.rays() - 1, 1, true, true, 0, pass_.bricks};
    }

private:
    std::shared_ptr<const FrameRequest> request_;
    Pass pass_;
};

}  // namespace raylume::viewer
