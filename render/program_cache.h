#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace raylume {

/// All that decides what a driver builds.
struct ProgramKey {
    std::string_view device;
    std::string_view driver;
    std::string_view options;
    std::string_view source;
};

/// Built programs on disk, one a file. Any number of processes may share a folder. Nothing here fails: what cannot be
/// read is a miss, and what cannot be written is built again at the next start.
class ProgramCache {
public:
    /// When a folder holds more, the oldest go.
    static constexpr std::size_t most_programs = 512;

    /// $XDG_CACHE_HOME/raylume/programs, by default under ~/.cache. Empty for a user without a home.
    static std::filesystem::path default_folder();

    /// With an empty path nothing is kept.
    explicit ProgramCache(std::filesystem::path folder = default_folder());

    /// Exactly the bytes that were stored for this key, or nothing. If the driver refuses them, build and store again.
    [[nodiscard]] std::optional<std::string> load(const ProgramKey& key) const;
    void store(const ProgramKey& key, std::string_view binary) const;

private:
    std::filesystem::path folder_;
};

}  // namespace raylume
