#include "render/gl/workshop.h"

#include <chrono>

#include "render/stopwatch.h"

namespace raylume::gl {

Workshop::Workshop(Context& owner, const DeviceInfo& info)
    : context(owner),
      device(info),
      programs(owner, info),
      frame_block_(owner, sizeof(FrameBlock), "allocating the frame's settings", GL_DYNAMIC_DRAW),
      timer_(owner, ObjectKind::query) {}

void Workshop::set_frame(const FrameBlock& block) const {
    frame_block_.write(std::as_bytes(std::span(&block, 1)));
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BLOCK, frame_block_.name());
}

double Workshop::timed_dispatch(glm::ivec3 size, glm::ivec3 group) const {
    const auto start = Clock::now();
    glBeginQuery(GL_TIME_ELAPSED, timer_.name());
    dispatch(size, group);
    glEndQuery(GL_TIME_ELAPSED);
    glFinish();
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(timer_.name(), GL_QUERY_RESULT, &nanoseconds);
    // The timers of a software driver see only its rasteriser.
    const Milliseconds time = device.is_gpu ? std::chrono::nanoseconds(nanoseconds) : Clock::now() - start;
    return time.count();
}

void dispatch(glm::ivec3 size, glm::ivec3 group) {
    const glm::uvec3 groups((size + group - 1) / group);
    glDispatchCompute(groups.x, groups.y, groups.z);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

}  // namespace raylume::gl
