#include "io/imaging/calibration.h"

#include <algorithm>
#include <cmath>

#include "io/bulk/header_text.h"

namespace raylume {
namespace {

struct Unit {
    std::string_view symbol;
    std::string_view name;
    double metres;
    std::string_view spellings;
};

// ImageJ writes the micro sign as an escape, or did in Latin-1.
constexpr Unit units[] = {
    {"pm", "picometer", 1e-12, "pm picometer"},
    {"Å", "angstrom", 1e-10, "Å Å a angstrom \\u00c5 \\u212b \xC5"},
    {"nm", "nanometer", 1e-9, "nm nanometer nanometre nanometers"},
    {"µm", "micrometer", 1e-6, "µm μm um micron microns micrometer micrometre micrometers \\u00b5m \\u03bcm \xB5m"},
    {"mm", "millimeter", 1e-3, "mm millimeter millimetre millimeters"},
    {"cm", "centimeter", 1e-2, "cm centimeter centimetre"},
    {"in", "inch", 0.0254, "in inch inches"},
    {"m", "meter", 1, "m meter metre meters"},
    {"km", "kilometer", 1e3, "km kilometer"},
};

const Unit* find_unit(std::string_view spelling) {
    const std::string wanted = header_text::lower(header_text::trim(spelling));
    const auto* found = std::ranges::find_if(
        units, [&](const Unit& unit) { return std::ranges::count(header_text::split(unit.spellings), wanted) > 0; });
    return found == std::end(units) ? nullptr : found;
}

}  // namespace

double unit_ratio(std::string_view from, std::string_view to) {
    const Unit* source = find_unit(from);
    const Unit* target = find_unit(to);
    return source != nullptr && target != nullptr ? source->metres / target->metres : 1;
}

std::string_view unit_name(std::string_view spelling) {
    const Unit* unit = find_unit(spelling);
    return unit != nullptr ? unit->name : "";
}

bool calibrate(VolumeInfo& info, const std::array<Length, 3>& steps) {
    const auto step = [&](std::size_t axis) -> std::optional<double> {
        const double value = steps.at(axis).value.value_or(0) * unit_ratio(steps.at(axis).unit, steps[0].unit);
        return std::isnormal(value) ? std::optional(value) : std::nullopt;
    };
    const double x = step(0).value_or(step(1).value_or(1));
    // Programs leave a step of 1 unsaid, but it is no guess for pixels of quite another order.
    const bool one_is_likely = std::abs(x) >= 0.02 && std::abs(x) <= 2;
    const glm::dvec3 spacing(x, step(1).value_or(x), step(2).value_or(one_is_likely ? 1 : std::abs(x)));
    for (int axis = 0; axis < 3; ++axis) info.index_to_world[axis][axis] = spacing[axis];
    info.spacing_known = step(0) && (step(2) || info.size[2] == 1);
    const Unit* unit = step(0) ? find_unit(steps[0].unit) : nullptr;
    info.length_unit = unit != nullptr ? unit->symbol : "";
    return step(2).has_value();
}

}  // namespace raylume
