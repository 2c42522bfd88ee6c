#include "app/mpi/mpi_team.h"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <limits>

#include "render/stopwatch.h"
#include "scene/error.h"
#include "scene/host_limits.h"

namespace raylume::ranks {
namespace {

using namespace std::chrono_literals;

constexpr int alarm_tag = 1;
constexpr int statuses = 256;

/// For counts that have no bound of their own. It also bounds what MPI allocates for a sum.
constexpr std::size_t piece_elements = std::size_t{1} << 22U;

CoreSet allowed_cores() {
    CoreSet allowed;
#ifdef __linux__
    cpu_set_t set;
    if (::sched_getaffinity(0, sizeof set, &set) != 0) return allowed;
    for (std::size_t core = 0; core < allowed.size(); ++core) allowed[core] = CPU_ISSET(core, &set);
#endif
    return allowed;
}

NodeShare find_node_share() {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(node, &rank);
    MPI_Comm_size(node, &ranks);
    const CoreSet own = allowed_cores();
    std::vector<CoreSet> allowed(static_cast<std::size_t>(ranks));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, allowed.data(), sizeof own, MPI_BYTE, node);
    MPI_Comm_free(&node);
    return share_of_node(allowed, rank, usable_threads());
}

/// The counts and displacements of an exchange.
struct Layout {
    Layout(const Parcels& parcels, int ranks) {
        if (parcels.all().size() > Team::most_bytes) throw Error("the ranks have too much to exchange at once");
        for (int rank = 0; rank < ranks; ++rank) {
            counts.push_back(static_cast<int>(parcels[rank].size()));
            starts.push_back(static_cast<int>(parcels[rank].data() - parcels.all().data()));
        }
    }

    std::vector<int> counts;
    std::vector<int> starts;
};

}  // namespace

/// Calls that do not block, so that waiting for them can rest, and can be given up.
class MpiTeam::Calls {
public:
    explicit Calls(MpiTeam& team) : team_(team) {}

    Calls& start(const std::function<void(MPI_Request*)>& call) {
        const std::scoped_lock lock(team_.mutex_);
        call(&requests_.emplace_back());
        return *this;
    }

    /// For data that is on its way, which moves only while MPI is called.
    void await() { await_resting(0us); }

    /// For ranks that may be long in coming. MPI would spin, and take cores from them.
    void await_others() { await_resting(1ms); }

private:
    void await_resting(std::chrono::microseconds longest_rest) {
        const Clock::time_point start = Clock::now();
        while (!done()) {
            const auto rest = std::min<Clock::duration>((Clock::now() - start) / 64, longest_rest);
            if (rest < 20us) {
                std::this_thread::yield();
            } else {
                std::this_thread::sleep_for(rest);
            }
        }
    }

    bool done() {
        const std::scoped_lock lock(team_.mutex_);
        if (team_.abandoned_) throw JobFailed();
        int all = 0;
        MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &all, MPI_STATUSES_IGNORE);
        return all != 0;
    }

    MpiTeam& team_;
    std::vector<MPI_Request> requests_;
};

MpiTeam::MpiTeam(Progress& work, const std::atomic<bool>& abandoned) : abandoned_(abandoned) {
    int provided = MPI_THREAD_SINGLE;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) throw Error("this MPI library cannot be called from several threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    host_ = name.data();
    node_ = find_node_share();
    watcher_ = std::jthread([this, &work](const std::stop_token& stop) { watch(stop, work); });
}

MpiTeam::~MpiTeam() {
    watcher_ = {};
    if (ended_ && !abandoned_) MPI_Finalize();
}

void MpiTeam::watch(const std::stop_token& stop, Progress& work) {
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex_);
    while (!sleeper.wait_for(lock, stop, 50ms, [&] { return stop.stop_requested() || abandoned_; })) {
        while (true) {
            int arrived = 0;
            MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
            if (arrived == 0) break;
            alarmed_ = true;
            work.cancel();
            MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, alarm_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

void MpiTeam::agree(int status, bool finished) {
    constexpr int fine = std::numeric_limits<int>::max();
    std::array<int, 2> least{status != 0 ? rank_ * statuses + status : fine, finished ? 0 : 1};
    Calls(*this)
        .start([&](MPI_Request* request) {
            MPI_Iallreduce(MPI_IN_PLACE, least.data(), 2, MPI_INT, MPI_MIN, MPI_COMM_WORLD, request);
        })
        .await_others();
    if (least[0] != fine) failure_ = {least[0] / statuses, least[0] % statuses};
    ended_ = least[1] == 0;
}

void MpiTeam::agree_to_go_on() {
    if (!ended_) agree(0, false);
    if (failure_) throw JobFailed();
    if (ended_) throw Error("the ranks are out of step: all must be given the same arguments");
}

std::optional<MpiTeam::Failure> MpiTeam::finish(int status) {
    if (ended_) return failure_ || status == 0 ? failure_ : Failure{rank_, status};
    if (status != 0 && !alarmed_) {
        Calls alarms(*this);
        for (int other = 0; other < size_; ++other) {
            if (other == rank_) continue;
            alarms.start([&](MPI_Request* request) {
                MPI_Issend(nullptr, 0, MPI_BYTE, other, alarm_tag, MPI_COMM_WORLD, request);
            });
        }
        alarms.await_others();
    }
    agree(status, true);
    return failure_;
}

void MpiTeam::exchange(const Parcels& outgoing, Parcels& incoming) {
    const Layout sent(outgoing, size_);
    agree_to_go_on();
    std::vector<int> counts(sent.counts.size());
    Calls(*this)
        .start([&](MPI_Request* request) {
            MPI_Ialltoall(sent.counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD, request);
        })
        .await();
    incoming.clear();
    for (int rank = 0; rank < size_; ++rank) {
        incoming.extend(static_cast<std::size_t>(counts[static_cast<std::size_t>(rank)]));
        incoming.close(rank + 1);
    }
    const Layout received(incoming, size_);
    // Making room may have failed.
    agree_to_go_on();
    Calls(*this)
        .start([&](MPI_Request* request) {
            MPI_Ialltoallv(outgoing.all().data(), sent.counts.data(), sent.starts.data(), MPI_BYTE,
                           incoming.all().data(), received.counts.data(), received.starts.data(), MPI_BYTE,
                           MPI_COMM_WORLD, request);
        })
        .await();
}

void MpiTeam::broadcast(std::vector<std::byte>& bytes) {
    const auto send = [&](void* data, std::size_t count) {
        agree_to_go_on();
        Calls(*this)
            .start([&](MPI_Request* request) {
                MPI_Ibcast(data, static_cast<int>(count), MPI_BYTE, 0, MPI_COMM_WORLD, request);
            })
            .await();
    };
    std::uint64_t size = bytes.size();
    send(&size, sizeof size);
    bytes.resize(size);
    for (std::size_t at = 0; at < size; at += piece_elements) send(&bytes[at], std::min(piece_elements, size - at));
}

void MpiTeam::add_up(std::span<float> values) {
    agree_to_go_on();
    for (std::size_t at = 0; at < values.size(); at += piece_elements) {
        const auto count = static_cast<int>(std::min(piece_elements, values.size() - at));
        Calls(*this)
            .start([&](MPI_Request* request) {
                MPI_Ireduce(rank_ == 0 ? MPI_IN_PLACE : &values[at], rank_ == 0 ? &values[at] : nullptr, count,
                            MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD, request);
            })
            .await();
    }
}

}  // namespace raylume::ranks
