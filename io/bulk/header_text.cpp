#include "io/bulk/header_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "scene/error.h"

namespace raylume::header_text {
namespace {

template <typename Number>
std::optional<Number> to_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    Number number{};
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (failure != std::errc{} || end != word.data() + word.size()) return std::nullopt;
    return number;
}

template <typename Number>
std::vector<Number> list(std::string_view field, std::string_view text, std::size_t count,
                         Number (*parse)(std::string_view, std::string_view)) {
    std::vector<Number> numbers;
    for (const std::string_view word : split(text)) numbers.push_back(parse(field, word));
    require_count(field, numbers.size(), count);
    return numbers;
}

}  // namespace

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::optional<double> to_real(std::string_view word) { return to_number<double>(word); }
std::optional<std::int64_t> to_integer(std::string_view word) { return to_number<std::int64_t>(word); }

double real(std::string_view field, std::string_view word) {
    if (const auto number = to_real(trim(word))) return *number;
    throw Error(fmt::format("'{}' holds {}, which is not a number", field, quote(word)));
}

std::int64_t integer(std::string_view field, std::string_view word) {
    if (const auto number = to_integer(trim(word))) return *number;
    throw Error(fmt::format("'{}' holds {}, which is not a whole number of at most 64 bits", field, quote(word)));
}

std::vector<double> reals(std::string_view field, std::string_view text, std::size_t count) {
    return list(field, text, count, real);
}

std::vector<std::int64_t> integers(std::string_view field, std::string_view text, std::size_t count) {
    return list(field, text, count, integer);
}

void require_count(std::string_view field, std::size_t found, std::size_t expected) {
    if (found != expected) throw Error(fmt::format("'{}' has {} values but needs {}", field, found, expected));
}

}  // namespace raylume::header_text
