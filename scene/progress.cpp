#include "scene/progress.h"

#include <algorithm>

#include "scene/error.h"

namespace raylume {

void Progress::begin(std::string stage, std::uint64_t total) {
    throw_if_cancelled();
    const std::scoped_lock lock(mutex_);
    stage_ = std::move(stage);
    total_ = total;
    done_ = 0;
}

void Progress::advance(std::uint64_t amount) {
    done_ += amount;
    throw_if_cancelled();
}

void Progress::throw_if_cancelled() const {
    if (cancelled_) throw Cancelled();
    if (whole_ != nullptr) whole_->throw_if_cancelled();
}

Progress::State Progress::state() const {
    const std::scoped_lock lock(mutex_);
    return {stage_, total_ == 0 ? 0 : std::min(1.0, static_cast<double>(done_) / static_cast<double>(total_))};
}

}  // namespace raylume
