#pragma once
#include <cstdint>
#include <string_view>

// A parsed element takes twenty times the memory of its text, so these come before parsing. Both throw Error.
namespace raylume {

inline constexpr std::uint64_t most_xml_bytes = 1U << 30U;
inline constexpr int deepest_xml_nesting = 256;

void check_xml_length(std::uint64_t bytes);

/// Checks the length and the nesting. What is broken in other ways is left to the parser.
void check_xml_limits(std::string_view xml);

}  // namespace raylume
