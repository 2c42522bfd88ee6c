#pragma once
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace raylume {

/// The program's own folder in the one that an XDG variable names, or else in `usual` under the home folder.
inline std::optional<std::filesystem::path> user_folder(const char* xdg_variable, const char* usual) {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::filesystem::path(value != nullptr ? value : "");
    };
    if (const auto named = variable(xdg_variable); named.is_absolute()) return named / "raylume";
    if (const auto home = variable("HOME"); home.is_absolute()) return home / usual / "raylume";
    return std::nullopt;
}

}  // namespace raylume
