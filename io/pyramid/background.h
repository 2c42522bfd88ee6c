#pragma once
#include <cstdint>
#include <functional>
#include <stop_token>

// Work that must leave the viewer its share of the computer.
namespace raylume {

/// Calls `work` with 0 to `count` - 1, begun in that order, on half the cores and at a low priority. The first
/// exception ends it and is thrown on.
void run_in_background(std::int64_t count, const std::function<void(std::int64_t)>& work);

/// Of all that have one, one at a time goes on: the one that came last, since the user has moved on from the others.
class BuildTurn {
public:
    /// Waits. Throws Cancelled.
    explicit BuildTurn(const std::stop_token& stop);
    BuildTurn(const BuildTurn&) = delete;
    BuildTurn& operator=(const BuildTurn&) = delete;
    ~BuildTurn();
};

}  // namespace raylume
