#pragma once
#include "render/gl/bindings.h"
#include "render/gl/frame_block.h"
#include "render/gl/programs.h"

namespace raylume::gl {

/// What a device, its volumes and its probes share to launch programs. Made and used inside Context::run().
class Workshop {
public:
    Workshop(Context& owner, const DeviceInfo& info);

    void set_frame(const FrameBlock& block) const;

    /// Like dispatch(), but waits for the results and returns the launch's milliseconds.
    [[nodiscard]] double timed_dispatch(glm::ivec3 size, glm::ivec3 group) const;

    Context& context;
    const DeviceInfo& device;
    Programs programs;

private:
    Buffer frame_block_;
    Object timer_;
};

/// Launches the program in use over at least `size` invocations. Later launches see what it writes.
void dispatch(glm::ivec3 size, glm::ivec3 group);

}  // namespace raylume::gl
