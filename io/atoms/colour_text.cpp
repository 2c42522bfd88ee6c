#include "io/atoms/colour_text.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>

#include "io/bulk/header_text.h"

namespace raylume {
namespace {

/// As in CSS.
constexpr std::pair<std::string_view, std::string_view> colour_names[] = {
    {"aqua", "00ffff"},      {"beige", "f5f5dc"},      {"black", "000000"},     {"blue", "0000ff"},
    {"brown", "a52a2a"},     {"coral", "ff7f50"},      {"crimson", "dc143c"},   {"cyan", "00ffff"},
    {"darkblue", "00008b"},  {"darkgray", "a9a9a9"},   {"darkgreen", "006400"}, {"darkgrey", "a9a9a9"},
    {"darkred", "8b0000"},   {"fuchsia", "ff00ff"},    {"gold", "ffd700"},      {"gray", "808080"},
    {"green", "008000"},     {"grey", "808080"},       {"indigo", "4b0082"},    {"lightblue", "add8e6"},
    {"lightgray", "d3d3d3"}, {"lightgreen", "90ee90"}, {"lightgrey", "d3d3d3"}, {"lime", "00ff00"},
    {"magenta", "ff00ff"},   {"maroon", "800000"},     {"navy", "000080"},      {"olive", "808000"},
    {"orange", "ffa500"},    {"pink", "ffc0cb"},       {"purple", "800080"},    {"red", "ff0000"},
    {"salmon", "fa8072"},    {"silver", "c0c0c0"},     {"skyblue", "87ceeb"},   {"steelblue", "4682b4"},
    {"tan", "d2b48c"},       {"teal", "008080"},       {"tomato", "ff6347"},    {"turquoise", "40e0d0"},
    {"violet", "ee82ee"},    {"white", "ffffff"},      {"yellow", "ffff00"},
};

std::optional<glm::vec3> from_hexadecimal(std::string_view digits) {
    const std::size_t width = digits.size() == 6 || digits.size() == 8 ? 2 : 1;
    if (digits.size() != 3 * width && digits.size() != 4 * width) return std::nullopt;
    glm::vec3 colour;
    for (int i = 0; i < 3; ++i, digits.remove_prefix(width)) {
        std::uint8_t part = 0;
        const std::string_view hex = digits.substr(0, width);
        if (std::from_chars(hex.data(), hex.data() + hex.size(), part, 16).ptr != hex.data() + hex.size())
            return std::nullopt;
        colour[i] = static_cast<float>(part) / (width == 2 ? 255.0F : 15.0F);
    }
    return colour;
}

std::optional<glm::vec3> from_numbers(std::string_view text) {
    bool of_255 = text.starts_with("rgb");
    if (of_255) text.remove_prefix(text.starts_with("rgba") ? 4 : 3);
    const std::vector<std::string_view> words = header_text::split(text, " ,;/()[]");
    if (words.size() != 3 && words.size() != 4) return std::nullopt;
    glm::vec3 colour;
    for (int i = 0; i < 3; ++i) {
        const double part = header_text::to_real(words[static_cast<std::size_t>(i)]).value_or(-1);
        if (!(part >= 0 && part <= 255)) return std::nullopt;
        colour[i] = static_cast<float>(part);
        of_255 = of_255 || part > 1;
    }
    return of_255 ? colour / 255.0F : colour;
}

}  // namespace

std::optional<glm::vec3> colour_from_text(std::string_view text) {
    if (text.starts_with('#')) return from_hexadecimal(text.substr(1));
    std::string word = header_text::lower(text);
    if (word.starts_with("0x")) return from_hexadecimal(text.substr(2));
    if (const auto colour = from_numbers(word)) return colour;
    if (const auto colour = word.size() == 6 ? from_hexadecimal(word) : std::nullopt) return colour;
    std::erase(word, ' ');
    const auto* const found =
        std::ranges::find_if(colour_names, [&](const auto& entry) { return entry.first == word; });
    return found == std::end(colour_names) ? std::nullopt : from_hexadecimal(found->second);
}

}  // namespace raylume
