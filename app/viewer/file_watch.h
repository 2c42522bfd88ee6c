#pragma once
#include <filesystem>
#include <functional>
#include <thread>

namespace raylume::viewer {

/// Calls a function on its own thread whenever a file has changed and its writer seems to be done.
class FileWatch {
public:
    FileWatch(std::filesystem::path path, std::function<void()> on_change);

private:
    std::jthread thread_;
};

}  // namespace raylume::viewer
