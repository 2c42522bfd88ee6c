#pragma once
#include <filesystem>
#include <utility>
#include <vector>

namespace raylume {

/// While it lives, lists the files that this thread opens as an InputFile. It does not see into the imaging module.
class OpenedFiles {
public:
    OpenedFiles() : outer_(std::exchange(innermost(), this)) {}
    OpenedFiles(const OpenedFiles&) = delete;
    OpenedFiles& operator=(const OpenedFiles&) = delete;
    ~OpenedFiles() { innermost() = outer_; }

    static void note(const std::filesystem::path& path) {
        if (OpenedFiles* const list = innermost()) list->paths_.push_back(path);
    }

    /// One may be there several times.
    [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

private:
    static OpenedFiles*& innermost() {
        thread_local OpenedFiles* list = nullptr;
        return list;
    }

    OpenedFiles* outer_;
    std::vector<std::filesystem::path> paths_;
};

}  // namespace raylume
