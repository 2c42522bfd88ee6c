#include "io/output_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "scene/error.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

void check(const fs::path& path, const std::error_code& failure) {
    if (failure) throw FileError(path, "cannot be written: " + failure.message());
}

void check_call(const fs::path& path, int result) {
    if (result != 0) check(path, {errno, std::generic_category()});
}

fs::path real_place(const fs::path& path) {
    std::error_code failure;
    fs::path place = fs::absolute(path, failure);
    if (!failure) place = fs::weakly_canonical(place, failure);
    if (failure) throw FileError(path, failure.message());
    return place.has_filename() ? place : place.parent_path();
}

bool is_store(const fs::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(std::array{".zgroup", ".zarray", "zarr.json"},
                               [&](const char* name) { return fs::is_regular_file(folder / name, ignored); });
}

bool is_taken(const fs::path& place) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(place, ignored));
}

bool lies_in(const fs::path& place, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), place.begin(), place.end()).first == folder.end();
}

/// A chunk that a power cut lost would read as blank, so all must be on the disk before the store has its name.
void flush_to_disk([[maybe_unused]] const fs::path& folder, [[maybe_unused]] const fs::path& path) {
#ifdef __linux__
    const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const int failure = descriptor < 0 || ::syncfs(descriptor) != 0 ? errno : 0;
    if (descriptor >= 0) ::close(descriptor);
    if (failure != ENOSYS) check(path, {failure, std::generic_category()});
#else
    ::sync();
#endif
}

fs::path prepared_place(const fs::path& path) {
    check_store_output(path, {});
    fs::path place = real_place(path);
    clear_abandoned_drafts(place.parent_path());
    return place;
}

}  // namespace

void check_store_output(const fs::path& path, const fs::path& input) {
    const fs::path target = real_place(path);
    check_call(path, ::access(target.parent_path().c_str(), W_OK));
    if (!is_taken(target)) return;
    if (!is_store(target)) throw FileError(path, "exists and is no Zarr store, so it is not replaced");
    check_call(path, ::access(target.c_str(), W_OK));
    if (input.empty()) return;
    const fs::path source = real_place(input);
    std::error_code ignored;
    const fs::path source_folder = fs::is_directory(source, ignored) ? source : source.parent_path();
    if (lies_in(source, target) || (is_store(source_folder) && lies_in(target, source_folder))) {
        throw FileError(path, "writing it would replace the input: choose another name");
    }
}

OutputStore::OutputStore(fs::path path)
    : path_(std::move(path)), target_(prepared_place(path_)), draft_(target_, Draft::Kind::folder, path_) {
    std::error_code ignored;  // File systems without permissions lose nothing by refusing.
    if (is_taken(target_)) fs::permissions(draft(), fs::status(target_, ignored).permissions(), ignored);
}

// An older store ends up under the draft's name, and is removed with it.
void OutputStore::commit() {
    flush_to_disk(draft(), path_);
    check_store_output(path_, {});  // Hours may have passed.
    if (!is_taken(target_)) return check_call(path_, std::rename(draft().c_str(), target_.c_str()));
#ifdef RENAME_EXCHANGE
    if (::renameat2(AT_FDCWD, draft().c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
#endif
    // Network file systems cannot swap two names. Until the new store is in place, the older must not look abandoned.
    const fs::path older = draft_name_beside(target_);
    check_call(path_, std::rename(target_.c_str(), older.c_str()));
    std::error_code failure;
    fs::rename(draft(), target_, failure);
    std::rename(older.c_str(), failure ? target_.c_str() : draft().c_str());
    check(path_, failure);
}

}  // namespace raylume
