#include "app/viewer/file_watch.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds interval{200};

/// Nothing while the file is missing, as it is when a compiler replaces it.
std::optional<std::pair<fs::file_time_type, std::uintmax_t>> stamp_of(const fs::path& path) {
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(path, error);
    if (error) return std::nullopt;
    return std::pair{written, fs::file_size(path, error)};
}

}  // namespace

FileWatch::FileWatch(fs::path path, std::function<void()> on_change) {
    const auto first = stamp_of(path);
    thread_ =
        std::jthread([first, path = std::move(path), on_change = std::move(on_change)](const std::stop_token& stop) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any sleeper;
            auto told = first;
            auto seen = first;
            while (!sleeper.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
                const auto now = stamp_of(path);
                const bool is_steady = std::exchange(seen, now) == now;
                if (now && is_steady && std::exchange(told, now) != now) on_change();
            }
        });
}

}  // namespace raylume::viewer
