#include "io/pyramid/background.h"

#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "scene/error.h"
#include "scene/host_limits.h"

namespace raylume {
namespace {

constexpr int most_threads = 8;

struct Turns {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::set<std::uint64_t> waiting;
    std::uint64_t tickets = 0;
    bool taken = false;
};

Turns& turns() {
    static auto* const all = new Turns;  // Never destroyed: a build may still be ending when the program does.
    return *all;
}

void lower_priority() {
#ifdef __linux__  // Elsewhere it would lower that of the whole process.
    constexpr int niceness = 10;
    [[maybe_unused]] const int now = ::nice(niceness);
#endif
}

}  // namespace

void run_in_background(std::int64_t count, const std::function<void(std::int64_t)>& work) {
    std::atomic<std::int64_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    const auto run = [&] {
        try {
            // An arena of one keeps the sources' parallel loops on this thread. It comes first, since threads that
            // TBB starts would inherit the priority.
            tbb::task_arena(1).execute([&] {
                lower_priority();
                for (std::int64_t i = next++; i < count; i = next++) work(i);
            });
        } catch (...) {
            next = count;
            const std::scoped_lock lock(mutex);
            if (!failure) failure = std::current_exception();
        }
    };
    std::vector<std::jthread> threads(static_cast<std::size_t>(std::clamp(usable_threads() / 2, 1, most_threads)));
    for (std::jthread& thread : threads) thread = std::jthread(run);
    threads.clear();
    if (failure) std::rethrow_exception(failure);
}

BuildTurn::BuildTurn(const std::stop_token& stop) {
    Turns& all = turns();
    std::unique_lock lock(all.mutex);
    const std::uint64_t ticket = ++all.tickets;
    all.waiting.insert(ticket);
    const bool mine = all.changed.wait(lock, stop, [&] { return !all.taken && *all.waiting.rbegin() == ticket; });
    all.waiting.erase(ticket);
    if (!mine) {
        all.changed.notify_all();
        throw Cancelled();
    }
    all.taken = true;
}

BuildTurn::~BuildTurn() {
    const std::scoped_lock lock(turns().mutex);
    turns().taken = false;
    turns().changed.notify_all();
}

}  // namespace raylume
