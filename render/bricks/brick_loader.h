#pragma once
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <set>
#include <thread>

#include "render/bricks/brick_reader.h"
#include "render/stopwatch.h"

namespace raylume::bricks {

struct BrickJob {
    std::shared_ptr<const BrickReader> reader;
    BrickKey key;

    auto operator<=>(const BrickJob&) const = default;
};

struct Arrival {
    BrickJob job;
    Brick brick;
    std::exception_ptr failure;  ///< Anything but damage.
};

/// Threads that read bricks. They pause while many wait to be taken.
class BrickLoader {
public:
    explicit BrickLoader(std::size_t brick_bytes);

    /// In order of urgency. They replace those that have not been started.
    void request(const std::vector<BrickJob>& jobs);

    /// Up to `most`, waiting that long for the first.
    std::vector<Arrival> take(std::size_t most, Milliseconds patience);

    /// Leaves it to a worker to free them, since the caller has the frame to draw.
    void discard(std::vector<Arrival> arrivals);

    /// Whether all that was requested has been taken.
    [[nodiscard]] bool idle() const;

private:
    void work(const std::stop_token& stop);

    std::size_t most_started_;
    mutable std::mutex mutex_;
    std::condition_variable_any may_start_;
    std::condition_variable arrived_;
    std::deque<BrickJob> waiting_;
    std::set<BrickJob> started_;  ///< And not yet taken.
    std::deque<Arrival> arrivals_;
    std::vector<Brick> discarded_;
    std::vector<std::jthread> workers_;  ///< Last, so that they end first.
};

}  // namespace raylume::bricks
