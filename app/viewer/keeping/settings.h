#pragma once
#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace raylume::viewer {

inline constexpr std::size_t most_recent_files = 10;

/// What the viewer remembers from one run to the next.
struct Settings {
    std::vector<std::filesystem::path> recent_files;  ///< Absolute, the latest first.
    std::optional<std::array<int, 2>> window_size;    ///< Before the interface's scale.
    bool turntable = false;
    bool orientation_cube = true;

    bool operator==(const Settings&) const = default;
};

/// Moves or adds `file` to the front, and forgets the oldest past the limit.
void put_first(std::vector<std::filesystem::path>& recent_files, const std::filesystem::path& file);

/// "raylume" in $XDG_CONFIG_HOME or ~/.config. Nothing unless one of them is an absolute path.
std::optional<std::filesystem::path> config_folder();

/// Gives the defaults if there is no file, and with a warning if it is damaged or of a newer version.
Settings read_settings(const std::filesystem::path& folder, std::vector<std::string>& warnings);

/// Applies `change` to what the file holds now, so that two viewers keep each other's changes. A damaged file is first
/// moved aside, with a warning. Throws if the file is of a newer version or cannot be written, and then it stays whole.
void change_settings(const std::filesystem::path& folder, const std::function<void(Settings&)>& change,
                     std::vector<std::string>& warnings);

}  // namespace raylume::viewer
