#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The words and numbers of text headers, whatever the locale.
namespace raylume::header_text {

inline constexpr std::string_view blanks = " \t\r\n\f\v";
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);  ///< Of ASCII letters only.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = blanks);

/// In quotes, shortened and free of control characters: fit for a message.
std::string quote(std::string_view text);

std::optional<double> to_real(std::string_view word);
std::optional<std::int64_t> to_integer(std::string_view word);

/// These throw an Error that names the field.
double real(std::string_view field, std::string_view word);
std::int64_t integer(std::string_view field, std::string_view word);
std::vector<double> reals(std::string_view field, std::string_view text, std::size_t count);
std::vector<std::int64_t> integers(std::string_view field, std::string_view text, std::size_t count);
void require_count(std::string_view field, std::size_t found, std::size_t expected);

}  // namespace raylume::header_text
