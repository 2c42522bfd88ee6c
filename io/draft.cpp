#include "io/draft.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "scene/error.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t random_digits = 16;

std::string random_text() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

/// On a network, other computers may not see a lock, so each clears away only its own drafts.
std::string own_prefix() {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    return fmt::format(".raylume-{:08x}-",
                       crc32_gzip_refl(0, reinterpret_cast<unsigned char*>(host.data()), host.size()));
}

int create(const fs::path& path, Draft::Kind kind) {
    constexpr mode_t file_mode = 0666;  // Both are narrowed by the umask.
    constexpr mode_t folder_mode = 0777;
    if (kind == Draft::Kind::file) return ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, file_mode);
    while (::mkdir(path.c_str(), folder_mode) == 0) {
        const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor >= 0 || errno != ENOENT) return descriptor;
    }
    return -1;
}

}  // namespace

fs::path draft_name_beside(const fs::path& target) { return target.parent_path() / (".raylume-" + random_text()); }

void clear_abandoned_drafts(const fs::path& folder) {
    const std::string prefix = own_prefix();
    std::error_code failure;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
        const std::string name = entry->path().filename();
        if (!name.starts_with(prefix) || name.size() != prefix.size() + random_digits) continue;
        std::error_code ignored;
        // NFS locks a file only if it is open for writing.
        const int access = entry->is_directory(ignored) ? O_RDONLY : O_WRONLY;
        const int descriptor = ::open(entry->path().c_str(), access | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (descriptor < 0) continue;
        struct stat status{};
        if (::fstat(descriptor, &status) == 0 && status.st_uid == ::geteuid() &&
            ::flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
            fs::remove_all(entry->path(), ignored);
        }
        ::close(descriptor);
    }
}

Draft::Draft(const fs::path& target, Kind kind, const fs::path& blamed) {
    while (true) {
        path_ = target.parent_path() / (own_prefix() + random_text());
        descriptor_ = create(path_, kind);
        if (descriptor_ < 0) throw FileError(blamed, "cannot be written: " + std::generic_category().message(errno));
        // Where there are no locks, nothing is cleared away either.
        ::flock(descriptor_, LOCK_EX);
        if (::access(path_.c_str(), F_OK) == 0 || errno != ENOENT) return;
        ::close(descriptor_);  // Another program took it for abandoned before it was locked.
    }
}

Draft::~Draft() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    ::close(descriptor_);
}

}  // namespace raylume
