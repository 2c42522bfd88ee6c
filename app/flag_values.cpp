#include "app/flag_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "io/bulk/header_text.h"
#include "io/json_field.h"
#include "scene/error.h"
#include "scene/image.h"
#include "scene/names.h"

namespace raylume {
namespace {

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
    const auto found = std::ranges::find(names, header_text::lower(text));
    if (found == names.end()) refuse(text, fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<std::size_t>(found - names.begin());
}

View parse_view(std::string_view text) {
    constexpr std::array<std::string_view, 6> names{"anterior", "posterior", "left", "right", "superior", "inferior"};
    constexpr std::array<View, 6> views{{{0, 0}, {180, 0}, {90, 0}, {-90, 0}, {180, 90}, {0, -90}}};
    if (const auto side = enumerator_named<std::size_t>(names, header_text::lower(text))) return views.at(*side);
    const std::vector<double> angles = numbers_within(text, ",", -1e6, 1e6);
    if (angles.size() != 2 || std::abs(angles[1]) > 90) {
        refuse(text, fmt::format("one of {}, or degrees such as 30,15 with an elevation from -90 to 90",
                                 fmt::join(names, ", ")));
    }
    return {angles[0], angles[1]};
}

SliceChoice parse_slice(std::string_view text) {
    const std::size_t comma = text.find_first_of(",:");
    SliceChoice choice{static_cast<SlicePlane>(parse_choice(text.substr(0, comma), slice_plane_names))};
    if (comma != std::string_view::npos)
        choice.index = parse_whole(text.substr(comma + 1), 0, std::numeric_limits<int>::max());
    return choice;
}

SceneSetting parse_setting(std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::vector<std::string_view> key = header_text::split(text.substr(0, equals), ".[] ");
    if (equals == std::string_view::npos || key.empty() || key.size() > JsonFile::deepest_nesting) {
        refuse(text, "a scene key and its value, such as volumes.0.density=2");
    }
    return {{key.begin(), key.end()}, std::string(header_text::trim(text.substr(equals + 1)))};
}

std::filesystem::path parse_output(std::string_view text, std::string_view extension) {
    return parse_output(text, std::span(&extension, 1));
}

std::filesystem::path parse_output(std::string_view text, std::span<const std::string_view> extensions) {
    std::filesystem::path path(text);
    std::error_code unknown;
    const bool is_stream = std::filesystem::is_other(path, unknown) || text == "/dev/stdout";
    const auto ends_the_name = [&](std::string_view extension) {
        return header_text::lower(text).ends_with(extension);
    };
    if (!is_stream && std::ranges::none_of(extensions, ends_the_name)) {
        refuse(text, fmt::format("a name that ends in {}", fmt::join(extensions, " or ")));
    }
    return path;
}

}  // namespace raylume
