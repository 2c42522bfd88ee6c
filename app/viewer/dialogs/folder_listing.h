#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/progress.h"

namespace raylume::viewer {

struct FolderEntry {
    std::string name;
    bool is_folder = false;
    std::uint64_t bytes = 0;
};

/// Folders and then files, in the order that people count in: s2 before s10, whatever the letter case. Leaves out
/// hidden ones and, if `extension` is given, files that have another. Throws FileError or Cancelled.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::string_view extension,
                                     Progress& progress);

std::filesystem::path home_folder();

/// What a name that is typed while `folder` is shown stands for. It may be absolute, start with "~", or be in quotes.
std::filesystem::path typed_path(const std::filesystem::path& folder, std::string_view typed);

/// Appends `extension`, such as ".png", unless the path ends in it in some letter case.
std::filesystem::path with_extension(std::filesystem::path path, std::string_view extension);

}  // namespace raylume::viewer
