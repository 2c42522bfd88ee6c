#pragma once
#include <filesystem>

namespace raylume {

/// A hidden name in the same folder, and so on the same file system, that is never cleared away.
std::filesystem::path draft_name_beside(const std::filesystem::path& target);

/// Removes the drafts that killed programs on this computer have left in a folder. Never fails.
void clear_abandoned_drafts(const std::filesystem::path& folder);

/// A hidden file or folder beside `target`, to be renamed once it is whole. It is locked while this lives, which tells
/// it from an abandoned one, and whatever still has its name is removed at the end.
class Draft {
public:
    enum class Kind : bool { file, folder };

    /// Throws a FileError that names `blamed`.
    Draft(const std::filesystem::path& target, Kind kind, const std::filesystem::path& blamed);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// A file must be written through this or a duplicate: on SMB the lock shuts out all others.
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
};

}  // namespace raylume
