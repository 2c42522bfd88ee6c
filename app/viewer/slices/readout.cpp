#include "app/viewer/slices/readout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/output/legends.h"
#include "api/output/measures.h"
#include "app/viewer/scene_edits.h"
#include "scene/slice_look.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

constexpr std::string_view separator = "   ·   ";

std::string value_text(const VolumeInfo& info, long double value) {
    if (std::isnan(value)) return "no value";
    if (is_integer(info.type) && value == std::round(value)) return fmt::format("{:.0f}", value);
    return fmt::format("{:.{}g}", static_cast<double>(value), info.type == VoxelType::float64 ? 15 : 7);
}

std::string label_text(const Layer& layer, long double value) {
    const std::string number = value_text(layer.voxels->info(), value);
    for (const LabelInfo& label : layer.voxels->info().labels) {
        const bool same = label.channel == layer.channel && static_cast<long double>(label.value) == value;
        if (same && !label.name.empty()) return fmt::format("{} ({})", label.name, number);
    }
    return value == 0 ? "no label" : "label " + number;
}

std::string reading_text(const Layer& layer, const VoxelReading& reading, bool with_title) {
    if (layer.kind == VolumeKind::labels) return label_text(layer, reading.values.front());
    const VolumeInfo& info = layer.voxels->info();
    std::vector<std::string> words;
    if (with_title) words.push_back(layer_title(layer) + ":");
    for (const long double value : reading.values) words.push_back(value_text(info, value));
    if (info.hounsfield || known_window_choices(layer).value_or(WindowChoices()).ct) words.emplace_back("HU");
    return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::string coordinate_text(const Scene& scene, int axis, double coordinate) {
    const bool patient = is_anatomical(scene);
    const std::string_view letters = !patient ? "xyz" : coordinate < 0 ? "RAI" : "LPS";
    const char letter = letters.at(static_cast<std::size_t>(axis));
    const double shown = patient ? std::abs(coordinate) : coordinate;
    const Layer* layer = leading_layer(scene);
    const double fineness = layer != nullptr ? layer->voxels->info().smallest_spacing() : 1;
    const int decimals = 1 - static_cast<int>(std::floor(std::log10(fineness) + 1e-6));
    if (decimals > 6 || std::abs(shown) > 1e9) return fmt::format("{} {:.6g}", letter, shown);
    return fmt::format("{} {:.{}f}", letter, shown, std::max(decimals, 0));
}

std::string readout_text(const Scene& scene, const glm::dvec3& point, std::span<const VoxelReading> readings) {
    const std::string unit = length_unit_of(scene);
    std::string text =
        fmt::format("{}  {}  {}{}{}", coordinate_text(scene, 0, point.x), coordinate_text(scene, 1, point.y),
                    coordinate_text(scene, 2, point.z), unit.empty() ? "" : " ", unit);
    if (readings.empty()) return text;
    const auto is_image = [&](const VoxelReading& reading) {
        return scene.volumes[reading.layer].kind != VolumeKind::labels;
    };
    const auto image = std::ranges::find_if(readings, is_image);
    text += fmt::format("{}voxel {}", separator,
                        fmt::join((image != readings.end() ? *image : readings.front()).index, ", "));

    // Values come first, since a narrow window cuts the end off.
    std::string values;
    const bool several = std::ranges::count_if(readings, is_image) > 1;
    for (const VoxelReading& reading : readings) {
        values += reading_text(scene.volumes[reading.layer], reading, several).append(separator);
    }
    return values + text;
}

std::string layer_title(const Layer& layer) {
    const std::string channel = channel_name(layer);
    return channel.empty() ? short_name(layer.path) : channel;
}

}  // namespace raylume::viewer
