#pragma once
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "render/stopwatch.h"

namespace raylume::viewer {

/// Does small jobs in order on one thread, which sleeps in between. Those left at the end are done at once.
class Errands {
public:
    using Errand = std::function<void()>;

    Errands();
    Errands(const Errands&) = delete;
    Errands& operator=(const Errands&) = delete;
    ~Errands();

    /// The errand must not throw. One that is still waiting to be `soon` goes first.
    void now(Errand errand);

    /// Takes the place of the one that is waiting, if any, and is done within `delay` or when that one was due.
    void soon(std::chrono::milliseconds delay, Errand errand);

private:
    void serve();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<Errand> ready_;
    Errand waiting_;
    Clock::time_point due_;
    bool ending_ = false;
    std::jthread thread_;
};

}  // namespace raylume::viewer
