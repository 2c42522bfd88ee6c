#pragma once
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

namespace raylume {

/// Lets one thread watch and cancel work that other threads do.
class Progress {
public:
    struct State {
        std::string stage;  ///< Empty before any work has begun.
        double fraction = 0;
    };

    Progress() = default;
    /// For a part of the work whose stages are not to be shown. It is cancelled when `whole` is.
    explicit Progress(const Progress* whole) : whole_(whole) {}

    /// Starts a stage of `total` units of work, such as "Reading head.nrrd" in bytes.
    void begin(std::string stage, std::uint64_t total);

    /// Counts finished work. Throws Cancelled once cancel() has been called.
    void advance(std::uint64_t amount);

    void cancel() noexcept { cancelled_ = true; }
    void throw_if_cancelled() const;
    [[nodiscard]] State state() const;

private:
    const Progress* whole_ = nullptr;
    mutable std::mutex mutex_;
    std::string stage_;
    std::uint64_t total_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace raylume
