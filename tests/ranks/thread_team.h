#pragma once
#include <barrier>
#include <functional>
#include <future>

#include "app/ranks/team.h"

namespace raylume::test {

/// Ranks that are threads of one process.
class ThreadTeam final : public ranks::Team {
public:
    /// Runs `work` as each of so many ranks, and returns the bytes that they sent to each other in exchanges.
    static std::size_t run(int size, const std::function<void(Team&)>& work) {
        Common common(size);
        std::vector<std::future<void>> members;
        members.reserve(static_cast<std::size_t>(size));
        for (int rank = 0; rank < size; ++rank) {
            members.push_back(std::async(std::launch::async, [&, rank] {
                ThreadTeam team(common, rank);
                work(team);
            }));
        }
        for (std::future<void>& member : members) member.get();
        return common.sent;
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return static_cast<int>(common_.offers.size()); }

    void exchange(const ranks::Parcels& outgoing, ranks::Parcels& incoming) override {
        common_.sent += outgoing.all().size();
        incoming.clear();
        meet(outgoing, [&](int from, const ranks::Parcels& theirs) {
            incoming.append(theirs[rank_]);
            incoming.close(from + 1);
        });
    }

    void broadcast(std::vector<std::byte>& bytes) override {
        meet(bytes, [&](int from, const std::vector<std::byte>& theirs) {
            if (from == 0 && rank_ > 0) bytes = theirs;
        });
    }

    void add_up(std::span<float> values) override {
        meet(values, [&](int from, const std::span<float>& theirs) {
            for (std::size_t i = 0; i < values.size() && rank_ == 0 && from > 0; ++i) values[i] += theirs[i];
        });
    }

private:
    struct Common {
        explicit Common(int size) : offers(static_cast<std::size_t>(size)), barrier(size) {}

        std::vector<const void*> offers;
        std::barrier<> barrier;
        std::atomic<std::size_t> sent = 0;
    };

    ThreadTeam(Common& common, int rank) : common_(common), rank_(rank) {}

    template <typename Offer>
    void meet(const Offer& own, const auto& take) {
        common_.offers[static_cast<std::size_t>(rank_)] = &own;
        common_.barrier.arrive_and_wait();
        for (int from = 0; from < size(); ++from) {
            take(from, *static_cast<const Offer*>(common_.offers[static_cast<std::size_t>(from)]));
        }
        common_.barrier.arrive_and_wait();
    }

    Common& common_;
    int rank_;
};

}  // namespace raylume::test
