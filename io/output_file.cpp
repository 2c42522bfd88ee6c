#include "io/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "io/draft.h"
#include "scene/error.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;  // Narrowed by the umask.
constexpr mode_t permission_bits = 0777;

/// Unlike canonical(), also follows a link to a file that does not exist yet.
fs::path behind_links(fs::path path) {
    std::error_code not_a_link;
    while (true) {
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / next;
    }
}

/// A file that has no name yet vanishes with the process, however that ends. Not every file system has them.
int open_unnamed([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    if (::access("/proc/self/fd", X_OK) == 0) {
        return ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
    }
#endif
    return -1;
}

/// Once for each folder, or writing many files into one would look through it as often.
void clear_drafts_once(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<std::string> cleared;
    std::unique_lock lock(mutex);
    if (!cleared.insert(folder.string()).second) return;
    lock.unlock();
    clear_abandoned_drafts(folder);
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    if (path_.empty()) throw Error("the name of the file to write is empty");
    struct stat existing{};
    const bool exists = ::stat(path_.c_str(), &existing) == 0;
    if (!exists && errno != ENOENT) fail(errno);
    if (exists && !S_ISREG(existing.st_mode)) {
        descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) fail(errno);
        return;
    }
    if (exists && ::access(path_.c_str(), W_OK) != 0) fail(errno);

    target_ = behind_links(fs::absolute(path_));
    clear_drafts_once(target_.parent_path());
    descriptor_ = open_unnamed(target_.parent_path());
    if (descriptor_ < 0) {
        draft_ = std::make_unique<Draft>(target_, Draft::Kind::file, path_);
        descriptor_ = ::fcntl(draft_->descriptor(), F_DUPFD_CLOEXEC, 0);
        if (descriptor_ < 0) fail(errno);
    }
    // File systems without permissions refuse this, and lose nothing by it.
    if (exists) ::fchmod(descriptor_, existing.st_mode & permission_bits);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail(errno);
        if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
}

void OutputFile::commit() {
    if (target_.empty()) return;
    if (::fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);
    // A link cannot replace a file, so one without a name takes a hidden one first.
    const fs::path name = draft_ ? draft_->path() : draft_name_beside(target_);
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (!draft_ && ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(errno);
    if (::close(std::exchange(descriptor_, -1)) != 0 || ::rename(name.c_str(), target_.c_str()) != 0) {
        const int failure = errno;
        ::unlink(name.c_str());
        fail(failure);
    }
    draft_.reset();
}

void OutputFile::fail(int error_number) const {
    throw FileError(path_, "cannot be written: " + std::generic_category().message(error_number));
}

}  // namespace raylume
