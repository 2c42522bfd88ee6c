#pragma once
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <utility>

namespace raylume {

/// The last few results of slow work. Each is worked out once, by the first thread that asks.
template <typename Key, typename Value>
class Recent {
public:
    using Result = std::shared_ptr<const Value>;

    explicit Recent(std::size_t most) : most_(most) {}

    template <typename Work>
    Result get(const Key& key, const Work& work) {
        std::promise<Result> promise;
        std::unique_lock lock(mutex_);
        if (const auto kept = find(key); kept != entries_.end()) {
            std::rotate(entries_.begin(), kept, std::next(kept));
            const std::shared_future<Result> result = entries_.front().second;
            lock.unlock();
            return result.get();
        }
        entries_.emplace_front(key, promise.get_future());
        if (entries_.size() > most_) entries_.pop_back();
        lock.unlock();
        try {
            // While it waits for its own tasks, this thread must not take up one that waits for this result.
            Result result = tbb::this_task_arena::isolate([&] { return std::make_shared<const Value>(work()); });
            promise.set_value(result);
            return result;
        } catch (...) {
            lock.lock();
            if (const auto kept = find(key); kept != entries_.end()) entries_.erase(kept);
            promise.set_exception(std::current_exception());
            throw;
        }
    }

    Result if_ready(const Key& key) {
        const std::scoped_lock lock(mutex_);
        const auto kept = find(key);
        return kept != entries_.end() && is_ready(kept->second) ? kept->second.get() : nullptr;
    }

    template <typename Future>
    static bool is_ready(const Future& future) {
        return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

private:
    using Entry = std::pair<Key, std::shared_future<Result>>;

    auto find(const Key& key) { return std::ranges::find(entries_, key, &Entry::first); }

    std::size_t most_;
    std::mutex mutex_;
    std::deque<Entry> entries_;
};

}  // namespace raylume
