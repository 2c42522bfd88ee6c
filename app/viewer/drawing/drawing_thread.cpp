#include "app/viewer/drawing/drawing_thread.h"

#include <GLFW/glfw3.h>
#include <malloc.h>

#include <algorithm>
#include <utility>

#include "app/viewer/drawing/swap_chain.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

/// How long a scene must stay the same to count as at rest: longer than the gaps within a drag.
constexpr std::chrono::milliseconds rest_after{120};

/// The least pause between two looks at a pyramid that is being built.
constexpr Clock::duration pyramid_pause = std::chrono::milliseconds(300);

}  // namespace

DrawingThread::DrawingThread(GLFWwindow* context, DeviceRequest device, Mailbox& mailbox, DrawingEvents events,
                             const Log& log)
    : mailbox_(mailbox), events_(std::move(events)), chains_(std::make_unique<SwapChains>()) {
    thread_ = std::jthread([this, context, device = std::move(device), &log] {
        glfwMakeContextCurrent(context);
        try {
            Painter painter(device, *chains_, mailbox_, events_, log);
            serve(painter);
        } catch (const std::exception&) {
            mailbox_.post([failure = std::current_exception()] { std::rethrow_exception(failure); });
        }
        for (SwapChain& chain : *chains_) chain.clear();
        glfwMakeContextCurrent(nullptr);
    });
}

DrawingThread::~DrawingThread() {
    const Lock lock(mutex_);
    stopping_ = true;
    std::erase_if(tasks_, [](const QueuedTask& queued) { return queued.at_exit == AtExit::give_up; });
    if (work_ != Work::none && work_at_exit_ == AtExit::give_up) progress_->cancel();
    changed_.notify_one();
}

void DrawingThread::request(std::size_t view, std::shared_ptr<const FrameRequest> request) {
    const Lock lock(mutex_);
    const std::shared_ptr<const FrameRequest>& under_way = views_.at(last_drawn_).request;
    // A first pass is otherwise left to finish: in a drag, every one is overtaken.
    if (work_ == Work::first_pass && request && under_way && request->epoch != under_way->epoch) progress_->cancel();
    interrupt_refinement();
    const bool wanted = request != nullptr;
    views_.at(view) = {.request = std::move(request), .unanswered = wanted, .withdrawn = !wanted};
    requested_ = Clock::now();
    changed_.notify_one();
}

void DrawingThread::run(std::string failure_title, Task task, AtExit at_exit) {
    const Lock lock(mutex_);
    interrupt_refinement();
    tasks_.push_back({std::move(failure_title), std::move(task), at_exit});
    changed_.notify_one();
}

bool DrawingThread::cancel_task() {
    const Lock lock(mutex_);
    if (work_ == Work::task) progress_->cancel();
    return work_ == Work::task;
}

std::optional<Frame> DrawingThread::take_frame(std::size_t view) {
    std::optional<Frame> frame = chains_->at(view).take();
    if (frame) {
        const Lock lock(mutex_);
        changed_.notify_one();
    }
    return frame;
}

std::optional<Activity> DrawingThread::activity() const {
    const Lock lock(mutex_);
    if (work_ == Work::task || work_ == Work::first_pass) return Activity{progress_->state(), work_began_};
    if (next_to_answer() || !tasks_.empty()) return Activity{{}, Clock::now()};
    return std::nullopt;
}

bool DrawingThread::running_task() const {
    const Lock lock(mutex_);
    return work_ == Work::task;
}

std::optional<double> DrawingThread::share_refined() const {
    const Lock lock(mutex_);
    if (work_ != Work::refinement) return std::nullopt;
    const Progress::State state = progress_->state();
    return state.stage.empty() ? std::nullopt : std::optional(state.fraction);
}

void DrawingThread::interrupt_refinement() {
    if (work_ == Work::refinement) progress_->cancel();
}

Progress& DrawingThread::begin(Work work, AtExit at_exit) {
    work_ = work;
    work_at_exit_ = at_exit;
    work_began_ = Clock::now();
    return progress_.emplace();
}

/// In turn, so that a drag in one view does not starve the others.
std::optional<std::size_t> DrawingThread::next_to_answer() const {
    for (std::size_t turn = 1; turn <= view_count; ++turn) {
        const std::size_t view = (last_drawn_ + turn) % view_count;
        if (views_[view].unanswered) return view;
    }
    return std::nullopt;
}

Clock::time_point DrawingThread::refines_at(std::size_t view) const {
    return std::max<Clock::time_point>(requested_ + rest_after, views_[view].not_before);
}

/// The one that is due first. Of those that are due now the 3D view comes last, since it may never be done.
std::optional<std::size_t> DrawingThread::next_to_refine() const {
    const Clock::time_point now = Clock::now();
    std::optional<std::size_t> next;
    for (std::size_t view = view_count; view-- > 0;) {
        if (!views_[view].to_refine) continue;
        // Drawing continuously, a frame that nobody takes would be wasted.
        if (views_[view].request->goal.continuous && chains_->at(view).has_unseen_frame()) continue;
        if (refines_at(view) <= now) return view;
        if (!next || refines_at(view) < refines_at(*next)) next = view;
    }
    return next;
}

void DrawingThread::serve(Painter& painter) {
    Lock lock(mutex_);
    while (!stopping_ || !tasks_.empty()) {
        const std::optional<std::size_t> unanswered = next_to_answer();
        const std::optional<std::size_t> rough = next_to_refine();
        const auto withdrawn = std::ranges::find_if(views_, &View::withdrawn);
        if (!tasks_.empty()) {
            run_task(painter, lock);
        } else if (unanswered) {
            run_pass(*unanswered, painter, lock);
        } else if (withdrawn != views_.end()) {
            withdrawn->withdrawn = false;
            lock.unlock();
            chains_->at(static_cast<std::size_t>(withdrawn - views_.begin())).shrink();
            lock.lock();
        } else if (rough && Clock::now() >= refines_at(*rough)) {
            run_pass(*rough, painter, lock);
        } else if (rough) {
            changed_.wait_until(lock, refines_at(*rough));
        } else {
            changed_.wait(lock);
        }
    }
}

void DrawingThread::run_task(Painter& painter, Lock& lock) {
    const QueuedTask queued = std::move(tasks_.front());
    tasks_.pop_front();
    Progress& progress = begin(Work::task, queued.at_exit);
    lock.unlock();
    Mailbox::Letter outcome;
    try {
        outcome = queued.task(painter, progress);
    } catch (const Cancelled&) {
        outcome = {};
    } catch (const std::exception& failure) {
        outcome = [this, title = queued.failure_title, cause = describe(failure)] { events_.message(title, cause); };
    }
    if (outcome) mailbox_.post(std::move(outcome));
    lock.lock();
    work_ = Work::none;
    for (View& view : views_) {
        view.unanswered = view.request != nullptr;
        view.to_refine.reset();
    }
}

void DrawingThread::run_pass(std::size_t view, Painter& painter, Lock& lock) {
    View& state = views_.at(view);
    const std::shared_ptr<const FrameRequest> request = state.request;
    const std::optional<Pass> before = std::exchange(state.to_refine, std::nullopt);
    state.unanswered = false;
    last_drawn_ = view;
    const bool replaces_a_scene =
        std::exchange(epoch_drawn_, request->epoch).value_or(request->epoch) != request->epoch;
    Progress& progress = begin(before ? Work::refinement : Work::first_pass);
    lock.unlock();
    std::optional<Pass> drawn;
    try {
        drawn = painter.paint(request, before, progress);
    } catch (const Cancelled&) {
        drawn = before;  // If that was for another view's sake, this pass is tried again.
    }
    // Unasked, the heap keeps free pages between ones in use, and drivers' compilers leave hundreds of MiB of them.
    if (replaces_a_scene) malloc_trim(0);
    lock.lock();
    work_ = Work::none;
    if (!drawn || state.request != request || drawn->completes(request->goal)) return;
    state.to_refine = drawn;
    if (drawn->bricks == BrickState::building && drawn->fills(request->goal) && !request->goal.continuous) {
        // Most of the time is left to those that build it.
        state.not_before = Clock::now() + std::max(pyramid_pause, 3 * (Clock::now() - work_began_));
    }
}

}  // namespace raylume::viewer
