#include "api/output/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene/atoms.h"
#include "scene/slice_view.h"

namespace raylume {

double round_below(double most) {
    const double power = std::pow(10.0, std::floor(std::log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

std::string length_unit_of(const Scene& scene) {
    const Layer* leader = leading_layer(scene);
    if (leader != nullptr) {
        const VolumeInfo& info = leader->voxels->info();
        if (!info.length_unit.empty()) return info.length_unit;
        if (!info.spacing_known && leader->transform.scale == glm::dvec3(1)) return "voxels";
    }
    for (const Layer& layer : scene.volumes) {
        if (!layer.voxels->info().length_unit.empty()) return layer.voxels->info().length_unit;
    }
    for (const SphereGroup& group : scene.spheres) {
        const Atoms* atoms = std::get_if<Atoms>(&group);
        if (atoms != nullptr && std::ranges::any_of(atoms->source->first_frame().species, &Species::element))
            return "Å";
    }
    return {};
}

std::string number_text(double value, int digits) {
    const double size = std::abs(value);
    const std::string sign = value < 0 ? "−" : "";
    // 20000 reads better than 2e+04.
    if (size >= std::pow(10.0, digits) - 0.5 && size < std::pow(10.0, digits + 3))
        return fmt::format("{}{:.0f}", sign, size);
    return fmt::format("{}{:.{}g}", sign, size, digits);
}

std::string length_text(const Scene& scene, double length) {
    const std::string unit = length_unit_of(scene);
    const std::string number = number_text(length);
    return unit.empty() ? number : fmt::format("{} {}", number, number == "1" && unit == "voxels" ? "voxel" : unit);
}

std::vector<Tick> round_ticks(double low, double high, int most) {
    const double span = std::abs(high - low);
    const double largest = std::max(std::abs(low), std::abs(high));
    if (!std::isnormal(span) || span < 1e-14 * largest || most < 1) return {};
    constexpr double slack = 1e-9;
    const auto first = [&](double step) { return std::ceil(std::min(low, high) / step - slack); };
    const auto count = [&](double step) { return std::floor(std::max(low, high) / step + slack) - first(step) + 1; };
    double step = round_below(span / most);
    while (count(step) > most) step = round_below(2.6 * step);

    const int digits = std::max(4, static_cast<int>(std::log10(std::max(largest / step, 1.0))) + 2);
    std::vector<Tick> ticks;
    for (int i = 0; i < count(step); ++i) {
        const double value = (first(step) + i) * step;
        ticks.push_back({(value - low) / (high - low), number_text(value, digits)});
    }
    return ticks;
}

}  // namespace raylume
