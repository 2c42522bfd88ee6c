#include "io/presets/preset.h"

#include <algorithm>
#include <cmath>

#include "io/presets/curves.h"
#include "scene/default_look.h"
#include "scene/value_levels.h"

namespace raylume {
namespace {

using Points = std::vector<TransferPoint>;

/// For a tinted preset on a lone channel that has no colour.
constexpr glm::dvec3 fluorescent_green{0.2, 1, 0.3};

/// Moves the first and last point to `low` and `high`.
Points stretched(Points points, double low, double high) {
    const double first = points.front().value;
    const double half_span = points.back().value / 2 - first / 2;
    for (TransferPoint& point : points) {
        point.value = std::lerp(low, high, half_span > 0 ? (point.value / 2 - first / 2) / half_span : 0);
    }
    return points;
}

Points recoloured(const Points& points, const Points& colour_map) {
    if (points.empty()) return points;
    const auto shows = [](const TransferPoint& point) { return point.opacity > 0; };
    const auto first = std::ranges::find_if(points, shows);
    const auto last = std::find_if(points.rbegin(), points.rend(), shows);
    double low = points.front().value;
    double high = points.back().value;
    if (first != points.end()) {
        low = (first == points.begin() ? first : first - 1)->value;
        if (last->value > low) high = last->value;
    }
    return combined(stretched(colour_map, low, high), points);
}

Points at_levels(const Points& points, const ValueLevels& levels) {
    const std::array marks{levels.background, levels.threshold, levels.object, levels.peak};
    Points moved = points;
    for (TransferPoint& point : moved) {
        const auto below = static_cast<std::size_t>(std::clamp(point.value, 0.0, 2.0));
        point.value = std::lerp(marks.at(below), marks.at(below + 1), point.value - static_cast<double>(below));
    }
    if (levels.peak < levels.background) std::ranges::reverse(moved);
    return moved;
}

Points fitted_points(const Layer& layer, const Preset& preset, const ValueSample& sample, Progress& progress) {
    const Points& points = preset.transfer.points;
    if (preset.fit == PresetFit::none) return points;
    const bool overlaps = points.front().value < sample.max() && points.back().value > sample.min();
    if (preset.fit == PresetFit::overlap && overlaps) return points;
    if (sample.entries().size() < 2) {
        // Nothing stands out of constant data. An unused channel is clear, and any other value is a peak.
        const TransferPoint& end = sample.min() == 0 ? points.front() : points.back();
        return {{sample.min(), end.colour, end.opacity}};
    }
    if (preset.fit == PresetFit::levels) {
        const ValueSample edges = preset.tint ? ValueSample() : sample_edges(layer, progress);
        return at_levels(points, find_levels(sample, layer.voxels->info().anatomical, edges));
    }
    const ValueSample trimmed = without_outliers(sample);
    return stretched(points, trimmed.min(), trimmed.max());
}

}  // namespace

Layer with_preset(Layer layer, const Preset& preset, Progress& progress) {
    if (preset.fit == PresetFit::colours) {
        layer.transfer.points = recoloured(layer.transfer.points, preset.transfer.points);
    } else {
        const VolumeInfo& info = layer.voxels->info();
        const ValueSample sample = preset.fit == PresetFit::none ? ValueSample() : sample_values(layer, progress);
        layer.transfer = preset.transfer;
        layer.transfer.points = fitted_points(layer, preset, sample, progress);
        if (!preset.has_unit) {
            layer.transfer.unit =
                preset.fit == PresetFit::levels ? default_unit(info, sample.coverage()) : info.smallest_spacing();
        }
        layer.density = preset.density;
        layer.brightness = preset.brightness;
        layer.iso = default_iso(layer.transfer);
    }
    if (preset.tint) {
        const glm::dvec3 tint = channel_colour(layer).value_or(fluorescent_green);
        for (TransferPoint& point : layer.transfer.points) point.colour *= tint;
    }
    layer.shading = preset.shading.value_or(layer.shading);
    layer.material = preset.material.value_or(layer.material);
    layer.iso = preset.iso.value_or(layer.iso);
    layer.cubic = preset.cubic.value_or(layer.cubic);
    layer.medium = preset.medium.value_or(layer.medium);
    return layer;
}

Preset preset_of(const Layer& layer, std::string name) {
    Preset preset{.name = std::move(name),
                  .transfer = layer.transfer,
                  .has_unit = true,
                  .density = layer.density,
                  .brightness = layer.brightness,
                  .shading = layer.shading,
                  .material = layer.material,
                  .iso = layer.iso,
                  .cubic = layer.cubic,
                  .medium = layer.medium};
    if (preset.transfer.points.empty()) preset.transfer.points.emplace_back();  // Just as clear.
    return preset;
}

}  // namespace raylume
