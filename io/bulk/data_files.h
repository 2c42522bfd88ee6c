#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raylume {

/// The file of this name in the header's folder, in any letter case: headers often come from Windows.
std::optional<std::filesystem::path> find_beside(const std::filesystem::path& header, std::string_view name);

/// Where a header's one data file is, or ought to be.
std::filesystem::path data_file_path(const std::filesystem::path& header, std::string_view name);

/// The files that a pattern such as "slice%03d.raw" gives for first, first + step, ... up to last, or the first
/// `wanted` of them. Throws Error, also if it notices that one is missing.
std::vector<std::filesystem::path> numbered_files(const std::filesystem::path& header, std::string_view pattern,
                                                  std::int64_t first, std::int64_t last, std::int64_t step,
                                                  std::size_t wanted = SIZE_MAX);

/// The files of these names in the header's folder. Throws as numbered_files() does.
std::vector<std::filesystem::path> listed_files(const std::filesystem::path& header,
                                                std::span<const std::string> names);

}  // namespace raylume
