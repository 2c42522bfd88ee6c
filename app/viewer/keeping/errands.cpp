#include "app/viewer/keeping/errands.h"

#include <algorithm>
#include <utility>

namespace raylume::viewer {

Errands::Errands() : thread_([this] { serve(); }) {}

Errands::~Errands() {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
    changed_.notify_one();
}

void Errands::now(Errand errand) {
    const std::scoped_lock lock(mutex_);
    if (waiting_) ready_.push_back(std::exchange(waiting_, nullptr));
    ready_.push_back(std::move(errand));
    changed_.notify_one();
}

void Errands::soon(std::chrono::milliseconds delay, Errand errand) {
    const std::scoped_lock lock(mutex_);
    due_ = waiting_ ? std::min(due_, Clock::now() + delay) : Clock::now() + delay;
    waiting_ = std::move(errand);
    changed_.notify_one();
}

void Errands::serve() {
    std::unique_lock lock(mutex_);
    while (!ending_ || waiting_ || !ready_.empty()) {
        if (waiting_ && (ending_ || Clock::now() >= due_)) ready_.push_back(std::exchange(waiting_, nullptr));
        if (!ready_.empty()) {
            const std::list<Errand> errands = std::exchange(ready_, {});
            lock.unlock();
            for (const Errand& errand : errands) errand();
            lock.lock();
        } else if (waiting_) {
            changed_.wait_until(lock, Clock::time_point(due_));
        } else {
            changed_.wait(lock);
        }
    }
}

}  // namespace raylume::viewer
