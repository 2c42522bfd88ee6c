#include "app/viewer/mailbox.h"

#include <new>
#include <utility>

namespace raylume::viewer {

void Mailbox::set_wake(std::function<void()> wake) {
    const std::scoped_lock lock(mutex_);
    wake_ = std::move(wake);
}

void Mailbox::wake() {
    const std::scoped_lock lock(mutex_);
    if (wake_) wake_();
}

void Mailbox::post(Letter letter) {
    const std::scoped_lock lock(mutex_);
    letters_.push_back(std::move(letter));
    if (wake_) wake_();
}

void Mailbox::deliver() {
    std::unique_lock lock(mutex_);
    const std::vector<Letter> letters = std::exchange(letters_, {});
    lock.unlock();
    for (const Letter& letter : letters) letter();
}

std::string describe(const std::exception& failure) {
    return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "there is not enough memory" : failure.what();
}

}  // namespace raylume::viewer
