#include "app/viewer/drawing/drawing_thread.h"

#include <GLFW/glfw3.h>

#include <utility>

#include "app/viewer/drawing/swap_chain.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

/// How long a scene must stay the same to count as at rest: longer than the gaps within a drag.
constexpr std::chrono::milliseconds rest_after{120};

}  // namespace

DrawingThread::DrawingThread(GLFWwindow* context, DeviceRequest device, Mailbox& mailbox, DrawingEvents events,
                             const Log& log)
    : mailbox_(mailbox), events_(std::move(events)), chain_(std::make_unique<SwapChain>()) {
    thread_ = std::jthread([this, context, device = std::move(device), &log] {
        glfwMakeContextCurrent(context);
        try {
            Painter painter(device, *chain_, mailbox_, events_, log);
            serve(painter);
        } catch (const std::exception&) {
            mailbox_.post([failure = std::current_exception()] { std::rethrow_exception(failure); });
        }
        chain_->clear();
        glfwMakeContextCurrent(nullptr);
    });
}

DrawingThread::~DrawingThread() {
    const Lock lock(mutex_);
    stopping_ = true;
    // A picture that is being saved is finished first.
    if (work_ == Work::first_pass || work_ == Work::refinement) progress_->cancel();
    changed_.notify_one();
}

void DrawingThread::request(std::shared_ptr<const FrameRequest> request) {
    const Lock lock(mutex_);
    // A first pass is otherwise left to finish: in a drag, every one is overtaken.
    if (work_ == Work::first_pass && request && request_ && request->epoch != request_->epoch) progress_->cancel();
    interrupt_refinement();
    request_ = std::move(request);
    unanswered_ = request_ != nullptr;
    to_refine_.reset();
    requested_ = Clock::now();
    changed_.notify_one();
}

void DrawingThread::run(std::string failure_title, Task task) {
    const Lock lock(mutex_);
    interrupt_refinement();
    tasks_.emplace_back(std::move(failure_title), std::move(task));
    changed_.notify_one();
}

bool DrawingThread::cancel_task() {
    const Lock lock(mutex_);
    if (work_ == Work::task) progress_->cancel();
    return work_ == Work::task;
}

std::optional<Frame> DrawingThread::take_frame() {
    std::optional<Frame> frame = chain_->take();
    if (frame) {
        const Lock lock(mutex_);
        changed_.notify_one();
    }
    return frame;
}

std::optional<Activity> DrawingThread::activity() const {
    const Lock lock(mutex_);
    if (work_ == Work::task || work_ == Work::first_pass) return Activity{progress_->state(), work_began_};
    if (unanswered_ || !tasks_.empty()) return Activity{{}, Clock::now()};
    return std::nullopt;
}

bool DrawingThread::running_task() const {
    const Lock lock(mutex_);
    return work_ == Work::task;
}

void DrawingThread::interrupt_refinement() {
    if (work_ == Work::refinement) progress_->cancel();
}

Progress& DrawingThread::begin(Work work) {
    work_ = work;
    work_began_ = Clock::now();
    return progress_.emplace();
}

void DrawingThread::serve(Painter& painter) {
    Lock lock(mutex_);
    while (!stopping_ || !tasks_.empty()) {
        // Drawing continuously, a frame that nobody takes would be wasted.
        const bool can_refine = to_refine_ && !(request_->goal.continuous && chain_->has_unseen_frame());
        const Clock::time_point rests_at = requested_ + rest_after;
        if (!tasks_.empty()) {
            run_task(painter, lock);
        } else if (unanswered_ || (can_refine && Clock::now() >= rests_at)) {
            run_pass(painter, lock);
        } else if (can_refine) {
            changed_.wait_until(lock, rests_at);
        } else {
            changed_.wait(lock);
        }
    }
}

void DrawingThread::run_task(Painter& painter, Lock& lock) {
    const std::pair<std::string, Task> task = std::move(tasks_.front());
    tasks_.pop_front();
    Progress& progress = begin(Work::task);
    lock.unlock();
    Mailbox::Letter outcome;
    try {
        outcome = task.second(painter, progress);
    } catch (const Cancelled&) {
        outcome = {};
    } catch (const std::exception& failure) {
        outcome = [this, title = task.first, cause = describe(failure)] { events_.message(title, cause); };
    }
    if (outcome) mailbox_.post(std::move(outcome));
    lock.lock();
    work_ = Work::none;
    unanswered_ = request_ != nullptr;
    to_refine_.reset();
}

void DrawingThread::run_pass(Painter& painter, Lock& lock) {
    const std::shared_ptr<const FrameRequest> request = request_;
    const std::optional<Pass> before = std::exchange(to_refine_, std::nullopt);
    unanswered_ = false;
    Progress& progress = begin(before ? Work::refinement : Work::first_pass);
    lock.unlock();
    std::optional<Pass> drawn;
    try {
        drawn = painter.paint(request, before, progress);
    } catch (const Cancelled&) {
        drawn.reset();  // Whatever cancelled it is waiting its turn.
    }
    lock.lock();
    work_ = Work::none;
    if (drawn && !unanswered_ && request_ && !drawn->completes(request->goal)) to_refine_ = drawn;
}

}  // namespace raylume::viewer
