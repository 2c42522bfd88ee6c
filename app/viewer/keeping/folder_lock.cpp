#include "app/viewer/keeping/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "scene/error.h"

namespace raylume::viewer {

FolderLock::FolderLock(std::filesystem::path folder)
    : folder_(std::move(folder)), descriptor_(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::unique_ptr<FolderLock> FolderLock::take(const std::filesystem::path& folder) {
    auto lock = std::make_unique<FolderLock>(folder);
    if (lock->descriptor_ < 0) throw FileError(folder, std::generic_category().message(errno));
    // Where the file system has no locks, writing without one beats not writing.
    ::flock(lock->descriptor_, LOCK_EX);
    return lock;
}

std::unique_ptr<FolderLock> FolderLock::try_to_take(const std::filesystem::path& folder) {
    auto lock = std::make_unique<FolderLock>(folder);
    return ::flock(lock->descriptor_, LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : nullptr;
}

}  // namespace raylume::viewer
