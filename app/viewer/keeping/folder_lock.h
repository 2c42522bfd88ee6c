#pragma once
#include <filesystem>
#include <memory>

namespace raylume::viewer {

/// A claim on a folder that one holder has at a time. It ends with its process, however that ends.
class FolderLock {
public:
    /// Waits for it. Throws FileError if the folder cannot be opened.
    static std::unique_ptr<FolderLock> take(const std::filesystem::path& folder);
    /// Null if another holds it, or if that cannot be told.
    static std::unique_ptr<FolderLock> try_to_take(const std::filesystem::path& folder);

    explicit FolderLock(std::filesystem::path folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path folder_;
    int descriptor_;
};

}  // namespace raylume::viewer
