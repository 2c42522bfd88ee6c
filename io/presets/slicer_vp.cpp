#include <fmt/core.h>

#include <cmath>

#include "io/bulk/header_text.h"
#include "io/presets/formats.h"
#include "io/presets/vtk_property.h"
#include "scene/error.h"

namespace raylume {
namespace {

using namespace header_text;

double finite(std::string_view field, std::string_view word) {
    const double number = real(field, word);
    if (!std::isfinite(number)) throw Error(fmt::format("'{}' holds {}, which is not finite", field, quote(word)));
    return number;
}

double not_negative(std::string_view field, std::string_view word) {
    const double number = finite(field, word);
    if (number < 0) throw Error(fmt::format("'{}' must be 0 or more, but is {}", field, number));
    return number;
}

double fraction(std::string_view field, std::string_view word) {
    if (const std::optional<double> number = as_fraction(real(field, word))) return *number;
    throw Error(fmt::format("'{}' holds {}, which is not from 0 to 1", field, quote(word)));
}

/// A count of numbers, and then each point's value and its `parts` numbers.
std::vector<CurveNode> read_nodes(std::string_view field, std::string_view line, std::size_t parts) {
    const std::vector<std::string_view> words = split(line);
    const std::size_t numbers = words.size() - 1;
    if (integer(field, words[0]) != static_cast<std::int64_t>(numbers)) {
        throw Error(fmt::format("'{}' announces {} numbers but has {}", field, words[0], numbers));
    }
    if (numbers % (parts + 1) != 0) {
        throw Error(fmt::format("'{}' has {} numbers, but each point takes {}", field, numbers, parts + 1));
    }
    if (numbers / (parts + 1) > most_curve_nodes) {
        throw Error(fmt::format("'{}' has more than the limit of {} points", field, most_curve_nodes));
    }
    std::vector<CurveNode> nodes;
    for (std::size_t at = 1; at < words.size(); at += parts + 1) {
        const auto part = [&](std::size_t i) { return fraction(field, words[at + 1 + i % parts]); };
        nodes.push_back({finite(field, words[at]), {part(0), part(1), part(2)}});
    }
    return nodes;
}

}  // namespace

Preset read_slicer_vp(std::string_view text) {
    std::vector<std::string_view> lines = split(text, "\r\n");
    std::erase_if(lines, [](std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); });
    if (lines.size() != 9) throw Error(fmt::format("has {} lines, but a Slicer .vp file has 9", lines.size()));
    integer("interpolation", lines[0]);  // Values are always trilinear.

    Preset preset = preset_of({.colours = read_nodes("colour", lines[8], 3),
                               .opacities = read_nodes("opacity", lines[6], 1),
                               .gradient = read_nodes("gradient opacity", lines[7], 1)});
    preset.has_unit = true;
    preset.shading = integer("shade", lines[1]) != 0;
    preset.material = {.ambient = not_negative("ambient", lines[3]),
                       .diffuse = not_negative("diffuse", lines[2]),
                       .specular = not_negative("specular", lines[4]),
                       .shininess = not_negative("specular power", lines[5])};
    return preset;
}

}  // namespace raylume
