#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "scene/error.h"

namespace raylume {

/// The same failure, said of one page of a file. They count from 1.
inline FileError page_error(const std::filesystem::path& path, std::int64_t page, const Error& error) {
    std::string_view cause = error.what();
    if (const std::string name = path.string() + ": "; cause.starts_with(name)) cause.remove_prefix(name.size());
    return {path, "page " + std::to_string(page) + ": " + std::string(cause)};
}

}  // namespace raylume
