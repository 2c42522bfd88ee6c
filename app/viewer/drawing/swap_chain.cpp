#include "app/viewer/drawing/swap_chain.h"

#include <algorithm>
#include <utility>

namespace raylume::viewer {
namespace {

/// Three of the full size and three of a reduced one, so that starting a drag allocates nothing.
constexpr std::size_t most_surfaces = 6;

}  // namespace

Surface& SwapChain::acquire(int width, int height) {
    std::unique_lock lock(mutex_);
    const auto is_free = [shown = shown_, newest = newest_](const Surface& surface) {
        return &surface != shown && &surface != newest;
    };
    lock.unlock();

    const auto match = std::find_if(surfaces_.begin(), surfaces_.end(), [&](const Surface& surface) {
        return is_free(surface) && surface.objects().width == width && surface.objects().height == height;
    });
    if (match != surfaces_.end()) {
        surfaces_.splice(surfaces_.end(), surfaces_, match);
        match->wait_for_last_use();
        return *match;
    }
    if (surfaces_.size() == most_surfaces) surfaces_.erase(std::find_if(surfaces_.begin(), surfaces_.end(), is_free));
    return surfaces_.emplace_back(width, height);
}

void SwapChain::publish(Surface& surface, Frame frame) {
    const std::scoped_lock lock(mutex_);
    newest_ = &surface;
    unseen_ = std::move(frame);
}

bool SwapChain::has_unseen_frame() {
    const std::scoped_lock lock(mutex_);
    return unseen_.has_value();
}

std::optional<Frame> SwapChain::take() {
    const std::scoped_lock lock(mutex_);
    if (!unseen_) return std::nullopt;
    if (shown_ != nullptr) shown_->mark_last_use();
    shown_ = newest_;
    return std::exchange(unseen_, std::nullopt);
}

void SwapChain::drop_canvases() {
    for (Surface& surface : surfaces_) surface.drop_canvas();
}

void SwapChain::shrink() {
    std::unique_lock lock(mutex_);
    const auto is_free = [shown = shown_, newest = newest_](const Surface& surface) {
        return &surface != shown && &surface != newest;
    };
    lock.unlock();
    surfaces_.remove_if(is_free);
}

void SwapChain::clear() {
    const std::scoped_lock lock(mutex_);
    unseen_.reset();
    shown_ = newest_ = nullptr;
    surfaces_.clear();
}

}  // namespace raylume::viewer
