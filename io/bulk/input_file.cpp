#include "io/bulk/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/bulk/opened_files.h"
#include "scene/error.h"

namespace raylume {

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) throw FileError(path_, std::generic_category().message(errno));
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(descriptor_);
        throw FileError(path_, "not a regular file");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
    OpenedFiles::note(path_);
}

InputFile::InputFile(std::filesystem::path path, int descriptor, std::uint64_t size)
    : path_(std::move(path)), descriptor_(descriptor), size_(size) {}

InputFile::~InputFile() { ::close(descriptor_); }

std::size_t InputFile::read_some(std::uint64_t offset, std::span<std::byte> out) const {
    std::size_t done = 0;
    while (done < out.size() && offset < size_ && offset + done < size_) {
        const ssize_t count =
            ::pread(descriptor_, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
        if (count == 0) break;
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (errno != EINTR) {
            throw FileError(path_, std::generic_category().message(errno));
        }
    }
    return done;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> out) const {
    if (read_some(offset, out) < out.size()) throw FileError(path_, "the file is truncated");
}

bool InputFile::read_if_cached([[maybe_unused]] std::uint64_t offset, [[maybe_unused]] std::span<std::byte> out) const {
#ifdef RWF_NOWAIT
    const iovec part{out.data(), out.size()};
    return ::preadv2(descriptor_, &part, 1, static_cast<off_t>(offset), RWF_NOWAIT) == std::ssize(out);
#else
    return false;
#endif
}

void InputFile::read_ahead(std::uint64_t offset, std::size_t length) const {
    constexpr std::size_t step = 1U << 18U;  // Linux cuts a request short at what the disk takes at once.
    for (std::size_t done = 0; done < length; done += step) {
        ::posix_fadvise(descriptor_, static_cast<off_t>(offset + done),
                        static_cast<off_t>(std::min(step, length - done)), POSIX_FADV_WILLNEED);
    }
}

std::vector<InputFile::Stretch> InputFile::filled_stretches() const {
    constexpr std::size_t most_stretches = 1U << 14U;
    constexpr std::int64_t block_bytes = 512;
    std::vector<Stretch> stretches;
    std::int64_t known = 0;
    struct stat status{};
    const bool sparse = ::fstat(descriptor_, &status) == 0 && status.st_blocks * block_bytes < status.st_size;
    while (sparse && stretches.size() < most_stretches) {
        const std::int64_t begin = ::lseek(descriptor_, known, SEEK_DATA);
        if (begin < 0 && errno == ENXIO) known = std::max<std::int64_t>(known, ::lseek(descriptor_, 0, SEEK_END));
        const std::int64_t end = begin < 0 ? begin : ::lseek(descriptor_, begin, SEEK_HOLE);
        if (end <= begin) break;
        stretches.push_back({begin, end});
        known = end;
    }
    stretches.push_back({known, INT64_MAX});  // What a file has lost of its length is no hole.
    return stretches;
}

}  // namespace raylume
