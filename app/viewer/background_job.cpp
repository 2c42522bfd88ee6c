#include "app/viewer/background_job.h"

#include <utility>

namespace raylume::viewer {

void BackgroundJob::start(Work work, OnFailure on_failure) {
    cancel();
    const auto run = runs_.emplace(runs_.end());
    current_ = &*run;
    run->thread = std::jthread([this, run, work = std::move(work), on_failure = std::move(on_failure)] {
        Mailbox::Letter outcome;
        try {
            outcome = work(run->progress);
        } catch (const std::exception& failure) {
            outcome = [on_failure, cause = describe(failure)] { on_failure(cause); };
        }
        mailbox_.post([this, run, outcome = std::move(outcome)] {
            const bool wanted = current_ == &*run;
            if (wanted) current_ = nullptr;
            runs_.erase(run);
            if (wanted) outcome();
        });
    });
}

void BackgroundJob::cancel() {
    if (Run* run = std::exchange(current_, nullptr)) run->progress.cancel();
}

std::optional<Activity> BackgroundJob::activity() const {
    if (current_ == nullptr) return std::nullopt;
    return Activity{current_->progress.state(), current_->since};
}

}  // namespace raylume::viewer
