#pragma once
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/ranks/node_share.h"
#include "app/ranks/team.h"
#include "scene/progress.h"

namespace raylume::ranks {

/// Thrown out of a collective that another rank will never reach. It is no Error, so nothing on the way takes it for
/// its own.
class JobFailed : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "another rank has failed"; }
};

/// All ranks of MPI_COMM_WORLD. Before each collective they agree that none has failed, and a rank that has joins that
/// agreement by finish(). So none waits for ever, and all can clean up. Any thread may call it, one at a time.
class MpiTeam final : public Team {
public:
    struct Failure {
        int rank = 0;
        int status = 0;
    };

    /// Starts MPI, so there is one in a process. `work` is cancelled as soon as another rank fails. Once `abandoned` is
    /// set, as when the launcher is ending the job, no rank is waited for: collectives throw JobFailed.
    MpiTeam(Progress& work, const std::atomic<bool>& abandoned);
    MpiTeam(const MpiTeam&) = delete;
    MpiTeam& operator=(const MpiTeam&) = delete;
    ~MpiTeam() override;

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }
    [[nodiscard]] const NodeShare& node() const { return node_; }
    [[nodiscard]] const std::string& host() const { return host_; }

    void exchange(const Parcels& outgoing, Parcels& incoming) override;
    void broadcast(std::vector<std::byte>& bytes) override;
    void add_up(std::span<float> values) override;

    /// Whether another rank is known to have failed.
    [[nodiscard]] bool alarmed() const { return alarmed_ || failure_; }

    /// Each rank's last call, with the exit status of its own work. All learn of the same failure, if there was one.
    std::optional<Failure> finish(int status);

private:
    class Calls;

    void watch(const std::stop_token& stop, Progress& work);
    void agree(int status, bool finished);
    void agree_to_go_on();

    const std::atomic<bool>& abandoned_;
    int rank_ = 0;
    int size_ = 1;
    NodeShare node_;
    std::string host_;
    std::optional<Failure> failure_;
    bool ended_ = false;  ///< There will be no more collectives.
    std::atomic<bool> alarmed_ = false;
    std::mutex mutex_;  ///< Around every call of MPI.
    std::jthread watcher_;
};

}  // namespace raylume::ranks
