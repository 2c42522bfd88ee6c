#pragma once
#include <condition_variable>
#include <deque>
#include <thread>

#include "app/viewer/background_job.h"
#include "app/viewer/drawing/painter.h"

struct GLFWwindow;

namespace raylume::viewer {

/// Draws the newest request, refines it once the scene is at rest, and then sleeps. No call waits for a frame.
class DrawingThread {
public:
    /// Runs between frames. Returns what the main thread should do with the result, if anything.
    using Task = std::function<Mailbox::Letter(Painter&, Progress&)>;

    /// If the device cannot be opened, Mailbox::deliver() throws the reason.
    DrawingThread(GLFWwindow* context, DeviceRequest device, Mailbox& mailbox, DrawingEvents events, const Log& log);
    DrawingThread(const DrawingThread&) = delete;
    DrawingThread& operator=(const DrawingThread&) = delete;
    ~DrawingThread();

    /// With null, nothing is drawn.
    void request(std::shared_ptr<const FrameRequest> request);

    /// If the task throws, the user gets a message under `failure_title`. The picture is drawn anew after it.
    void run(std::string failure_title, Task task);

    /// Cancels the task that is running. Returns false if none is.
    bool cancel_task();

    std::optional<Frame> take_frame();

    /// What the user is waiting for: a task, or the first frame of a request.
    [[nodiscard]] std::optional<Activity> activity() const;
    [[nodiscard]] bool running_task() const;

private:
    enum class Work : std::uint8_t { none, task, first_pass, refinement };
    using Lock = std::unique_lock<std::mutex>;

    void serve(Painter& painter);
    void run_task(Painter& painter, Lock& lock);
    void run_pass(Painter& painter, Lock& lock);
    Progress& begin(Work work);
    void interrupt_refinement();

    Mailbox& mailbox_;
    DrawingEvents events_;
    std::unique_ptr<SwapChain> chain_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::shared_ptr<const FrameRequest> request_;
    bool unanswered_ = false;        ///< `request_` still needs its first pass.
    std::optional<Pass> to_refine_;  ///< The last pass of `request_`, while it can be improved on.
    Clock::time_point requested_;
    std::deque<std::pair<std::string, Task>> tasks_;
    Work work_ = Work::none;
    std::optional<Progress> progress_;
    Clock::time_point work_began_;
    bool stopping_ = false;

    std::jthread thread_;
};

}  // namespace raylume::viewer
