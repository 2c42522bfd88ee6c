#pragma once
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace raylume::viewer {

/// How other threads reach the main thread: they post what it should do, and it wakes to do it.
class Mailbox {
public:
    using Letter = std::function<void()>;

    /// `wake` may be empty, as it is while there is no window.
    void set_wake(std::function<void()> wake);
    void wake();
    void post(Letter letter);

    /// Runs the letters in order.
    void deliver();

private:
    std::mutex mutex_;
    std::function<void()> wake_;
    std::vector<Letter> letters_;
};

/// What to tell the user of a failure.
std::string describe(const std::exception& failure);

}  // namespace raylume::viewer
