#pragma once
#include <string>
#include <string_view>

// What Excel calls "Unicode Text", and what PowerShell writes.
namespace raylume {

/// Whether the bytes start with its byte order mark.
bool is_utf16(std::string_view bytes);

/// As UTF-8, without the mark. It ends in a zero byte where the rest cannot be decoded.
std::string from_utf16(std::string bytes);

}  // namespace raylume
