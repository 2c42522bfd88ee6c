#pragma once
#include <list>
#include <optional>
#include <thread>

#include "app/viewer/log.h"
#include "app/viewer/mailbox.h"
#include "scene/progress.h"

namespace raylume::viewer {

/// Work that is under way, as a progress bar shows it.
struct Activity {
    Progress::State progress;
    Clock::time_point since;
};

/// Does one piece of work at a time on another thread. Only its destructor ever waits for that thread.
class BackgroundJob {
public:
    /// Returns what the main thread should do with the result.
    using Work = std::function<Mailbox::Letter(Progress&)>;
    using OnFailure = std::function<void(const std::string& cause)>;

    explicit BackgroundJob(Mailbox& mailbox) : mailbox_(mailbox) {}
    BackgroundJob(const BackgroundJob&) = delete;
    BackgroundJob& operator=(const BackgroundJob&) = delete;
    ~BackgroundJob() { cancel(); }

    /// Cancels earlier work. Nothing is heard of cancelled work again.
    void start(Work work, OnFailure on_failure);
    void cancel();

    [[nodiscard]] bool running() const { return current_ != nullptr; }
    [[nodiscard]] std::optional<Activity> activity() const;

private:
    struct Run {
        Progress progress;
        Clock::time_point since = Clock::now();
        std::jthread thread;
    };

    Mailbox& mailbox_;
    std::list<Run> runs_;  ///< With cancelled ones that have yet to notice.
    Run* current_ = nullptr;
};

}  // namespace raylume::viewer
