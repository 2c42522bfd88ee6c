#include "scene/slice_look.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "scene/default_look.h"
#include "scene/slice_view.h"
#include "scene/value_levels.h"

namespace raylume {
namespace {

constexpr double label_opacity = 0.35;

struct Remembered {
    std::weak_ptr<const VoxelSource> voxels;
    std::int64_t channel = 0;
    VolumeKind kind = VolumeKind::scalar;
    WindowChoices choices;
};

/// Shared by renderers, overlays and panels, which must all agree on a window that no scene holds.
struct Memory {
    std::mutex mutex;
    std::vector<Remembered> entries;
};

Memory& memory() {
    static Memory shared;
    return shared;
}

/// A constant volume is drawn grey, unless it is all zero.
ValueWindow widened(double low, double high) {
    if (high > low) return {low, high};
    return low == 0 ? ValueWindow{0, 1} : ValueWindow{low - std::abs(low), low + std::abs(low)};
}

ValueWindow window_from_values(const ValueSample& sample) {
    if (sample.entries().size() < 3) return widened(sample.min(), sample.max());
    const ValueSample trimmed = without_outliers(sample);
    const double low = trimmed.quantile(0.002);
    // The background may be nearly all of the volume, and must not decide what is bright.
    const ValueSample above = trimmed.within(std::nextafter(low, trimmed.max()), trimmed.max());
    return above.empty() ? widened(trimmed.min(), trimmed.max()) : widened(low, above.quantile(0.998));
}

/// The first frame in which something varies, or else the middle one.
ValueSample sample_series(Layer layer, Progress& progress) {
    layer.frame = 0;
    ValueSample sample = sample_values(layer, progress);
    layer.frame = layer.voxels->info().frames / 2;
    return sample.entries().size() > 1 || layer.frame == 0 ? std::move(sample) : sample_values(layer, progress);
}

WindowChoices choose_windows(const Layer& layer, Progress& progress) {
    const VolumeInfo& info = layer.voxels->info();
    if (layer.kind == VolumeKind::labels) return {};
    if (layer.kind == VolumeKind::rgb && info.type == VoxelType::uint8) {
        const ValueWindow bytes{info.intercept, info.intercept + 255 * info.slope};
        return {bytes, bytes};
    }
    const ValueSample sample = sample_series(layer, progress);
    WindowChoices choices{.whole = widened(sample.min(), sample.max())};
    if (layer.kind == VolumeKind::rgb) {
        double brightest = 1;
        for (std::int64_t channel = layer.channel; channel < layer.channel + 3; ++channel) {
            brightest = std::max(brightest, sample_values(*layer.voxels, channel, 0, progress).max());
        }
        choices.usual = {0, brightest};
        return choices;
    }
    choices.ct = info.hounsfield || (sample.entries().size() > 1 && looks_like_ct(sample));
    const auto channel = static_cast<std::size_t>(layer.channel);
    const std::optional<ValueWindow> given =
        channel < info.channel_info.size() ? info.channel_info[channel].window : std::nullopt;
    // Files keep windows that were meant for other data: one that shows none of this is of no use.
    if (given && (*given)[0] < (*given)[1] && (*given)[0] < sample.max() && (*given)[1] > sample.min()) {
        choices.usual = *given;
    } else {
        choices.usual = choices.ct ? ct_windows[0].window : window_from_values(sample);
    }
    return choices;
}

/// The hue that a transfer function shows most of, at full strength.
std::optional<glm::dvec3> hue_of(const TransferFunction& transfer) {
    glm::dvec3 hue{0};
    double most = 0;
    for (const TransferPoint& point : transfer.points) {
        const glm::dvec3& colour = point.colour;
        const double strongest = std::max({colour.r, colour.g, colour.b});
        // Peaks fade to white, and say less of the hue.
        const double weight = strongest - std::min({colour.r, colour.g, colour.b}) + strongest / 100;
        if (point.opacity > 0 && weight > most) {
            most = weight;
            hue = colour / strongest;
        }
    }
    return most > 0 ? std::optional(hue) : std::nullopt;
}

}  // namespace

std::optional<WindowChoices> known_window_choices(const Layer& layer) {
    const std::scoped_lock lock(memory().mutex);
    for (const Remembered& entry : memory().entries) {
        const bool same = entry.channel == layer.channel && entry.kind == layer.kind;
        if (same && entry.voxels.lock() == layer.voxels) return entry.choices;
    }
    return std::nullopt;
}

WindowChoices window_choices(const Layer& layer, Progress& progress) {
    if (const std::optional<WindowChoices> known = known_window_choices(layer)) return *known;
    const WindowChoices choices = choose_windows(layer, progress);
    const std::scoped_lock lock(memory().mutex);
    std::erase_if(memory().entries, [](const Remembered& entry) { return entry.voxels.expired(); });
    memory().entries.push_back({layer.voxels, layer.channel, layer.kind, choices});
    return choices;
}

ValueWindow slice_window(const Layer& layer, Progress& progress) {
    return layer.slice.window ? *layer.slice.window : window_choices(layer, progress).usual;
}

std::optional<ValueWindow> known_slice_window(const Layer& layer) {
    if (layer.slice.window) return layer.slice.window;
    const std::optional<WindowChoices> choices = known_window_choices(layer);
    return choices ? std::optional(choices->usual) : std::nullopt;
}

glm::dvec3 slice_colour(const Scene& scene, const Layer& layer) {
    constexpr std::array<glm::dvec3, 4> tints{{{1, 0.45, 0.1}, {0.2, 0.7, 1}, {0.3, 1, 0.3}, {1, 0.3, 0.9}}};
    if (layer.slice.colour) return *layer.slice.colour;
    if (layer.kind != VolumeKind::scalar) return glm::dvec3(1);
    if (const std::optional<glm::dvec3> colour = channel_colour(layer)) return hue_of(layer.transfer).value_or(*colour);
    std::size_t scans_before = 0;
    for (const Layer& other : scene.volumes) {
        if (&other == &layer) break;
        scans_before += other.visible && other.kind == VolumeKind::scalar ? 1 : 0;
    }
    return scans_before == 0 ? glm::dvec3(1) : tints.at((scans_before - 1) % tints.size());
}

double slice_opacity(const Scene& scene, const Layer& layer) {
    const Layer* leader = leading_layer(scene);
    const bool overlay = layer.kind == VolumeKind::labels && leader != nullptr && leader->kind != VolumeKind::labels;
    return layer.slice.opacity.value_or(overlay ? label_opacity : 1);
}

}  // namespace raylume
