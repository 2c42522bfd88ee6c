#include "io/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "io/draft_name.h"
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
    descriptor_ = open_unnamed(target_.parent_path());
    if (descriptor_ < 0) {
        draft_ = draft_name_beside(target_);
        descriptor_ = ::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
        if (descriptor_ < 0) fail(errno);
    }
    // File systems without permissions refuse this, and lose nothing by it.
    if (exists) ::fchmod(descriptor_, existing.st_mode & permission_bits);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!draft_.empty()) ::unlink(draft_.c_str());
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
    if (draft_.empty()) {
        // A link cannot replace a file, so the draft takes a name of its own first.
        draft_ = draft_name_beside(target_);
        const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
        if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(errno);
    }
    if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
    if (::rename(draft_.c_str(), target_.c_str()) != 0) fail(errno);
    draft_.clear();
}

void OutputFile::fail(int error_number) const {
    throw FileError(path_, "cannot be written: " + std::generic_category().message(error_number));
}

}  // namespace raylume
