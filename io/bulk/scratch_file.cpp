#include "io/bulk/scratch_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <system_error>

#include "scene/error.h"
#include "scene/user_folder.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

constexpr const char* advice = "Set XDG_CACHE_HOME to a folder with room, or raise --host-budget";

fs::path scratch_folder() { return user_folder("XDG_CACHE_HOME", ".cache").value_or("/var/tmp"); }

[[noreturn]] void fail(int error_number) {
    throw FileError(scratch_folder(), fmt::format("decoded voxels cannot be kept here: {}. {}",
                                                  std::generic_category().message(error_number), advice));
}

}  // namespace

std::uint64_t ScratchFile::room() {
    std::error_code failure;
    fs::path folder = scratch_folder();
    while (!fs::exists(folder, failure) && folder.has_relative_path()) folder = folder.parent_path();
    const std::uint64_t available = fs::space(folder, failure).available;
    return failure ? 0 : available;
}

ScratchFile::ScratchFile(std::uint64_t bytes) {
    const fs::path folder = scratch_folder();
    if (const std::uint64_t free = room(); bytes > free) {
        const auto gibibytes = [](std::uint64_t count) { return std::ldexp(static_cast<double>(count), -30); };
        throw FileError(folder, fmt::format("decoding needs {:.1f} GiB of memory or of this disk, which has {:.1f} GiB "
                                            "free. {}",
                                            gibibytes(bytes), gibibytes(free), advice));
    }
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure) fail(failure.value());
    std::string name = folder / "voxels-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail(errno);
    ::unlink(name.c_str());
    reader_ = std::make_shared<InputFile>(folder, descriptor_, bytes);
    if (::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail(errno);
}

void ScratchFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (written < 0 && errno != EINTR) fail(errno);
        if (written <= 0) continue;
        bytes = bytes.subspan(static_cast<std::size_t>(written));
        offset += static_cast<std::uint64_t>(written);
    }
}

}  // namespace raylume
