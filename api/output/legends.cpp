#include "api/output/legends.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <optional>

#include "scene/atoms.h"
#include "scene/slice_look.h"

namespace raylume {
namespace {

constexpr int colour_samples = 256;

/// The data's values from where the function starts to show anything to where it stops.
std::optional<ValueWindow> shown_range(const TransferFunction& transfer) {
    const std::vector<TransferPoint>& points = transfer.points;
    const auto shows = [](const TransferPoint& point) { return point.opacity > 0; };
    auto first = std::ranges::find_if(points, shows);
    if (first == points.end() || transfer.scale == 0) return std::nullopt;
    auto last = std::find_if(points.rbegin(), points.rend(), shows);
    if (first != points.begin()) --first;
    if (last != points.rbegin()) --last;
    const double one = first->value / transfer.scale + transfer.offset;
    const double other = last->value / transfer.scale + transfer.offset;
    return ValueWindow{std::min(one, other), std::max(one, other)};
}

std::optional<Legend> transfer_legend(const Scene& scene, const Layer& layer) {
    const bool is_slice = scene.slices.shown.has_value();
    const bool is_surface = !is_slice && scene.mode == Mode::iso;
    if (!is_slice && layer.shell && (scene.mode == Mode::dvr || scene.mode == Mode::path)) {
        return Legend{{}, layer.iso, layer.iso, {layer.shell->colour}};
    }
    const auto range = is_surface ? ValueWindow{layer.iso, layer.iso} : shown_range(layer.transfer);
    if (!range) return std::nullopt;
    // In a projection a value has one colour on the screen, which opacity is a part of.
    const bool projected = !is_slice && !is_surface && scene.mode != Mode::dvr && scene.mode != Mode::path;
    Legend legend{{}, (*range)[0], (*range)[1]};
    for (int i = 0; i < colour_samples; ++i) {
        const glm::dvec4 look = layer.transfer.at(std::lerp(legend.low, legend.high, (i + 0.5) / colour_samples));
        const glm::dvec3 seen =
            glm::mix(scene.background.value_or(glm::dvec3(0)), glm::dvec3(look) * layer.brightness, look.a);
        legend.colours.push_back(projected ? glm::min(seen, 1.0) : glm::dvec3(look));
    }
    return legend;
}

std::optional<Legend> window_legend(const Scene& scene, const Layer& layer) {
    const std::optional<ValueWindow> window = known_slice_window(layer);
    if (!window) return std::nullopt;
    return Legend{{}, (*window)[0], (*window)[1], {glm::dvec3(0), slice_colour(scene, layer)}};
}

std::string title_of(const Scene& scene, const Layer& layer) {
    if (std::string channel = channel_name(layer); !channel.empty()) return channel;
    if (layer.voxels->info().hounsfield) return "HU";
    const auto is_another = [&](const Layer& other) {
        return other.visible && other.kind == VolumeKind::scalar && other.path != layer.path;
    };
    return std::ranges::any_of(scene.volumes, is_another) ? layer.path.filename().string() : "";
}

}  // namespace

std::string channel_name(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    if (info.channels == 1 || layer.kind == VolumeKind::rgb) return {};
    const auto channel = static_cast<std::size_t>(layer.channel);
    const bool named = channel < info.channel_info.size() && !info.channel_info[channel].name.empty();
    return named ? info.channel_info[channel].name : fmt::format("Channel {}", channel);
}

std::vector<Legend> legends_of(const Scene& scene) {
    std::vector<Legend> legends;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible || layer.kind != VolumeKind::scalar) continue;
        const bool windowed = scene.slices.shown && !layer.slice.transfer_colours;
        if (auto legend = windowed ? window_legend(scene, layer) : transfer_legend(scene, layer)) {
            legend->title = title_of(scene, layer);
            legends.push_back(std::move(*legend));
        }
    }
    for (const SphereGroup& group : scene.spheres) {
        const Atoms* atoms = std::get_if<Atoms>(&group);
        const auto shown = atoms != nullptr && !scene.slices.shown ? atoms->source->shown_if_ready(*atoms) : nullptr;
        if (shown && shown->range) {
            const std::vector greys{glm::dvec3(0.2), glm::dvec3(1)};
            legends.push_back({atoms->colour_by, (*shown->range)[0], (*shown->range)[1],
                               atoms->colour_map.empty() ? greys : atoms->colour_map});
        }
    }
    return legends;
}

}  // namespace raylume
