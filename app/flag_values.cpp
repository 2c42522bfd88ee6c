#include "app/flag_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <locale>
#include <optional>
#include <vector>

#include "scene/error.h"
#include "scene/image.h"

namespace raylume {
namespace {

std::string in_lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = std::tolower(letter, std::locale::classic());
    return lower;
}

template <typename Number>
std::optional<Number> number_within(std::string_view text, Number least, Number greatest) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    text.remove_suffix(text.size() - (text.find_last_not_of(' ') + 1));
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool good = error == std::errc() && end == text.data() + text.size() && number >= least && number <= greatest;
    return good ? std::optional(number) : std::nullopt;
}

/// Empty if any part is not a number in range.
template <typename Number>
std::vector<Number> numbers_within(std::string_view text, std::string_view separators, Number least, Number greatest) {
    std::vector<Number> numbers;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        const std::optional<Number> number = number_within(text.substr(start, end - start), least, greatest);
        if (!number) return {};
        numbers.push_back(*number);
        start = end + 1;
    }
    return numbers;
}

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
    throw Error(fmt::format("'{}' is not {}", text, expected));
}

}  // namespace

int parse_whole(std::string_view text, int least, int greatest) {
    const std::optional<int> number = number_within(text, least, greatest);
    if (!number) refuse(text, fmt::format("a whole number from {} to {}", least, greatest));
    return *number;
}

double parse_number(std::string_view text, double least, double greatest) {
    const std::optional<double> number = number_within(text, least, greatest);
    if (!number) refuse(text, fmt::format("a number from {} to {}", least, greatest));
    return *number;
}

std::array<int, 2> parse_size(std::string_view text) {
    const std::vector<int> sides = numbers_within(text, "xX", 1, largest_image_side);
    if (sides.size() != 2)
        refuse(text, fmt::format("a size such as 1920x1080, with sides from 1 to {}", largest_image_side));
    return {sides[0], sides[1]};
}

glm::dvec3 parse_spacing(std::string_view text) {
    const std::vector<double> steps = numbers_within(text, ",xX", 1e-100, 1e100);
    if (steps.size() != 3) refuse(text, "three positive numbers such as 0.5,0.5,2");
    return {steps[0], steps[1], steps[2]};
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, in_lower_case(text));
    if (found == names.end()) refuse(text, fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<std::size_t>(found - names.begin());
}

std::filesystem::path parse_output(std::string_view text, std::string_view extension) {
    std::filesystem::path path(text);
    std::error_code unknown;
    const bool is_stream = std::filesystem::is_other(path, unknown) || text == "/dev/stdout";
    if (!is_stream && !in_lower_case(text).ends_with(extension)) {
        refuse(text, fmt::format("a name that ends in {}", extension));
    }
    return path;
}

}  // namespace raylume
