#include "io/pyramid/cache_folder.h"

#include <fmt/core.h>
#include <lzma.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "io/bulk/header_text.h"
#include "io/draft.h"
#include "scene/user_folder.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t usual_mebibytes = std::int64_t{64} << 10U;
constexpr std::int64_t most_mebibytes = std::int64_t{1} << 40U;
constexpr std::size_t name_digits = 16;
constexpr std::string_view extension = ".pyramid";

bool names_an_entry(const std::string& name) {
    return name.find_first_not_of("0123456789abcdef") == name_digits && name.substr(name_digits) == extension;
}

}  // namespace

std::optional<CacheFolder> CacheFolder::of_user() {
    const std::optional<fs::path> cache = user_folder("XDG_CACHE_HOME", ".cache");
    const char* const limit = std::getenv("RAYLUME_PYRAMID_CACHE_MIB");
    const std::int64_t mebibytes =
        header_text::to_integer(header_text::trim(limit != nullptr ? limit : "")).value_or(usual_mebibytes);
    if (!cache || mebibytes <= 0) return std::nullopt;
    return CacheFolder(*cache / "pyramids", static_cast<std::uint64_t>(std::min(mebibytes, most_mebibytes)) << 20U);
}

fs::path CacheFolder::entry_for(const std::string& identity) const {
    const std::uint64_t sum = lzma_crc64(reinterpret_cast<const std::uint8_t*>(identity.data()), identity.size(), 0);
    return path_ / fmt::format("{:0{}x}{}", sum, name_digits, extension);
}

std::uint64_t CacheFolder::prepare() const {
    std::error_code failure;
    // It holds likenesses of scans that others may not be allowed to see.
    if (fs::create_directories(path_, failure)) fs::permissions(path_, fs::perms::owner_all, failure);
    clear_abandoned_drafts(path_);
    const fs::space_info space = fs::space(path_, failure);
    // A quarter, so that the channels of one image do not drive each other out.
    return failure ? 0 : std::min<std::uint64_t>(most_bytes_ / 4, space.available / 2);
}

void CacheFolder::mark_as_used(const fs::path& entry) {
    std::error_code ignored;
    fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
}

void CacheFolder::trim() const {
    struct Entry {
        fs::path path;
        std::uint64_t bytes = 0;
        fs::file_time_type used;
    };
    std::vector<Entry> entries;
    std::error_code failure;
    for (fs::directory_iterator file(path_, failure); file != fs::directory_iterator(); file.increment(failure)) {
        std::error_code gone;
        if (!names_an_entry(file->path().filename().string()) || !fs::is_regular_file(file->symlink_status(gone)))
            continue;
        Entry entry{file->path(), file->file_size(gone)};
        if (!gone) entry.used = file->last_write_time(gone);
        if (!gone) entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, std::greater(), &Entry::used);
    std::uint64_t bytes = 0;
    for (const Entry& entry : entries) {
        bytes += entry.bytes;
        if (bytes > most_bytes_) fs::remove(entry.path, failure);
    }
}

}  // namespace raylume
