#pragma once
#include <condition_variable>
#include <deque>
#include <thread>

#include "app/viewer/background_job.h"
#include "app/viewer/drawing/painter.h"

struct GLFWwindow;

namespace raylume::viewer {

/// What becomes of a task when the viewer ends.
enum class AtExit : std::uint8_t { give_up, finish };

/// Draws each view's newest request, refines them once the scene is at rest, and then sleeps. No call waits for a
/// frame.
class DrawingThread {
public:
    /// Runs between frames. Returns what the main thread should do with the result, if anything.
    using Task = std::function<Mailbox::Letter(Painter&, Progress&)>;

    /// If the device cannot be opened, Mailbox::deliver() throws the reason.
    DrawingThread(GLFWwindow* context, DeviceRequest device, Mailbox& mailbox, DrawingEvents events, const Log& log);
    DrawingThread(const DrawingThread&) = delete;
    DrawingThread& operator=(const DrawingThread&) = delete;
    ~DrawingThread();

    /// With null, nothing is drawn for the view.
    void request(std::size_t view, std::shared_ptr<const FrameRequest> request);

    /// If the task throws, the user gets a message under `failure_title`. The picture is drawn anew after it.
    void run(std::string failure_title, Task task, AtExit at_exit = AtExit::give_up);

    /// Cancels the task that is running. Returns false if none is.
    bool cancel_task();

    std::optional<Frame> take_frame(std::size_t view);

    /// What the user is waiting for: a task, or the first frame of a request.
    [[nodiscard]] std::optional<Activity> activity() const;
    [[nodiscard]] bool running_task() const;
    /// How far the pass is that refines a picture, if one is under way and can tell.
    [[nodiscard]] std::optional<double> share_refined() const;

private:
    enum class Work : std::uint8_t { none, task, first_pass, refinement };
    using Lock = std::unique_lock<std::mutex>;

    struct View {
        std::shared_ptr<const FrameRequest> request;
        bool unanswered = false;        ///< `request` still needs its first pass.
        std::optional<Pass> to_refine;  ///< The last pass of `request`, while it can be improved on.
        bool withdrawn = false;         ///< Its spare surfaces have yet to be freed.
        Clock::time_point not_before;   ///< Refining any sooner would find nothing new.
    };
    struct QueuedTask {
        std::string failure_title;
        Task task;
        AtExit at_exit = AtExit::give_up;
    };

    [[nodiscard]] std::optional<std::size_t> next_to_answer() const;
    [[nodiscard]] std::optional<std::size_t> next_to_refine() const;
    [[nodiscard]] Clock::time_point refines_at(std::size_t view) const;
    void serve(Painter& painter);
    void run_task(Painter& painter, Lock& lock);
    void run_pass(std::size_t view, Painter& painter, Lock& lock);
    Progress& begin(Work work, AtExit at_exit = AtExit::give_up);
    void interrupt_refinement();

    Mailbox& mailbox_;
    DrawingEvents events_;
    std::unique_ptr<SwapChains> chains_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::array<View, view_count> views_;
    std::size_t last_drawn_ = 0;
    std::optional<std::uint64_t> epoch_drawn_;
    Clock::time_point requested_;
    std::deque<QueuedTask> tasks_;
    Work work_ = Work::none;
    AtExit work_at_exit_ = AtExit::give_up;
    std::optional<Progress> progress_;
    Clock::time_point work_began_;
    bool stopping_ = false;

    std::jthread thread_;
};

}  // namespace raylume::viewer
