#include "render/bricks/brick_loader.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "scene/host_budget.h"
#include "scene/host_limits.h"

namespace raylume::bricks {

BrickLoader::BrickLoader(std::size_t brick_bytes)
    // One that is being read takes about three times its size.
    : most_started_(std::clamp<std::size_t>(host_budget() / 8 / (3 * brick_bytes), 1, 256)) {
    const auto cores = static_cast<std::size_t>(usable_threads());
    // Where there are plenty, the window and the drawing thread keep one each.
    const std::size_t count = std::min(cores > 4 ? cores - 2 : cores, most_started_);
    while (workers_.size() < count) workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void BrickLoader::request(const std::vector<BrickJob>& jobs) {
    const std::scoped_lock lock(mutex_);
    waiting_.clear();
    std::ranges::copy_if(jobs, std::back_inserter(waiting_),
                         [&](const BrickJob& job) { return !started_.contains(job); });
    if (!waiting_.empty()) may_start_.notify_all();
}

std::vector<Arrival> BrickLoader::take(std::size_t most, Milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (started_.empty() && waiting_.empty()) return {};
    if (patience.count() > 0) arrived_.wait_for(lock, patience, [&] { return !arrivals_.empty(); });
    std::vector<Arrival> taken;
    for (; taken.size() < most && !arrivals_.empty(); arrivals_.pop_front()) {
        started_.erase(arrivals_.front().job);
        taken.push_back(std::move(arrivals_.front()));
        may_start_.notify_one();
    }
    return taken;
}

void BrickLoader::discard(std::vector<Arrival> arrivals) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return;
    for (Arrival& arrival : arrivals) discarded_.push_back(std::move(arrival.brick));
}

bool BrickLoader::idle() const {
    const std::scoped_lock lock(mutex_);
    return started_.empty() && waiting_.empty();
}

void BrickLoader::work(const std::stop_token& stop) {
    // A reader's parallel loops stay on this thread: the other cores have bricks of their own.
    tbb::task_arena alone(1);
    std::unique_lock lock(mutex_);
    while (may_start_.wait(lock, stop, [&] { return !waiting_.empty() && started_.size() < most_started_; }) &&
           !stop.stop_requested()) {
        Arrival arrival{std::move(waiting_.front())};
        waiting_.pop_front();
        started_.insert(arrival.job);
        std::vector<Brick> discarded = std::exchange(discarded_, {});
        lock.unlock();
        discarded.clear();
        try {
            alone.execute([&] { arrival.brick = arrival.job.reader->read(arrival.job.key); });
        } catch (...) {
            arrival.failure = std::current_exception();
        }
        lock.lock();
        arrivals_.push_back(std::move(arrival));
        arrived_.notify_one();
    }
}

}  // namespace raylume::bricks
