#pragma once
#include <filesystem>
#include <string>

namespace raylume {

/// The text for a JsonFile. A file that is too long, or too deeply nested from its start, is refused before the rest of
/// it is read. Throws FileError.
std::string read_json_text(const std::filesystem::path& path);

}  // namespace raylume
