#include "io/presets/vtk_property.h"

#include <algorithm>

#include "scene/error.h"

namespace raylume {

Preset preset_of(const VtkProperty& property) {
    if (property.colours.empty() && property.opacities.empty()) throw Error("there are no colours and no opacities");
    std::vector<TransferPoint> colours = straightened_colours(property.colours, property.space);
    if (property.opacities.empty()) return {.fit = PresetFit::colours, .transfer = {std::move(colours)}};
    if (colours.empty()) colours = {{property.opacities.front().value, glm::dvec3(1)}};
    Preset preset{.transfer = {combined(colours, straightened_opacities(property.opacities))}};

    // Most files have a level gradient function, which need not cost a gradient at every step.
    const std::vector<TransferPoint> factors = straightened_opacities(property.gradient);
    if (std::ranges::adjacent_find(factors, std::ranges::not_equal_to(), &TransferPoint::opacity) != factors.end()) {
        for (const TransferPoint& point : factors) preset.transfer.gradient.push_back({point.value, point.opacity});
    } else if (!factors.empty()) {
        preset.density = factors.front().opacity;
    }
    return preset;
}

std::optional<double> as_fraction(double number) {
    constexpr double slack = 0.01;
    if (!(number >= -slack && number <= 1 + slack)) return std::nullopt;
    return std::clamp(number, 0.0, 1.0);
}

double read_fraction(const JsonField& field) {
    const std::optional<double> fraction = as_fraction(field.number());
    if (!fraction) field.expected("from 0 to 1");
    return *fraction;
}

}  // namespace raylume
