#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace raylume {

/// The folder in which built pyramids are kept, one file each. Nothing here fails: the cache is only an aid.
class CacheFolder {
public:
    /// "raylume/pyramids" in the user's cache, up to RAYLUME_PYRAMID_CACHE_MIB or else 64 GiB. Nothing for a user
    /// without a home, or with a limit of 0.
    static std::optional<CacheFolder> of_user();

    [[nodiscard]] std::filesystem::path entry_for(const std::string& identity) const;

    /// Makes the folder if need be, and returns how many bytes a new entry may take.
    [[nodiscard]] std::uint64_t prepare() const;

    static void mark_as_used(const std::filesystem::path& entry);

    /// Removes the least recently used entries until the rest are within the limit. Other files are left alone.
    void trim() const;

private:
    CacheFolder(std::filesystem::path path, std::uint64_t most_bytes)
        : path_(std::move(path)), most_bytes_(most_bytes) {}

    std::filesystem::path path_;
    std::uint64_t most_bytes_;
};

}  // namespace raylume
