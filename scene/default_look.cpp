#include "scene/default_look.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "scene/large_volume.h"
#include "scene/layer_probe.h"
#include "scene/value_levels.h"

namespace raylume {
namespace {

using Points = std::vector<TransferPoint>;

/// Opacities below are those of a slab this share of the volume's diagonal, so they hold in any unit of length.
constexpr double unit_per_diagonal = 1.0 / 200;

constexpr std::int64_t most_default_channels = 32;
constexpr std::size_t most_label_points = 4096;
constexpr glm::dvec3 white{1};
constexpr glm::dvec3 ivory{0.96, 0.89, 0.78};

bool is_projection(Mode mode) { return mode == Mode::mip || mode == Mode::minip || mode == Mode::average; }

glm::dvec3 lengths_of(const VolumeInfo& info) {
    return info.spacing() * glm::dvec3(info.size[0], info.size[1], info.size[2]);
}

/// Steps of the golden ratio round the hues keep neighbouring labels far apart.
glm::dvec3 label_colour(double label) {
    const double hue = glm::fract(std::fmod(label, 1e6) * 0.6180339887498949 + 0.4);
    const double shade = glm::fract(std::fmod(label, 1e6) * 0.4142135623730951);
    const glm::dvec3 pure =
        glm::clamp(glm::abs(glm::fract(hue + glm::dvec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return glm::mix(white, pure, 0.45 + 0.3 * shade) * (0.98 - 0.13 * shade);
}

Points label_points(const Layer& layer, const ValueSample& present) {
    const std::span<const ValueSample::Entry> labels = present.entries();
    // Past the limit, labels between two points take a colour between theirs.
    const std::size_t stride = labels.size() / most_label_points + 1;
    std::map<double, glm::dvec3> colours;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i % stride == 0) colours[labels[i].value] = label_colour(labels[i].value);
    }
    const bool sampled = is_large(layer.voxels->info());
    // So that none fades towards 0.
    if (stride > 1 || sampled) colours.insert({{-1, label_colour(-1)}, {1, label_colour(1)}});
    // Labels are mostly numbered from 1, so these are the ones that a sample has missed.
    for (int label = 2; sampled && label <= 2 * present.max() + 1 && colours.size() < most_label_points; ++label) {
        colours.emplace(label, label_colour(label));
    }
    for (const LabelInfo& label : layer.voxels->info().labels) {
        const auto value = static_cast<double>(label.value);
        if (label.channel == layer.channel) colours[value] = label.colour.value_or(label_colour(value));
    }
    colours[0] = glm::dvec3(0);

    Points points;
    for (const auto& [value, colour] : colours) points.push_back({value, colour, value == 0 ? 0 : 0.95});
    return points;
}

bool is_ct_with_bone(const Layer& layer, const ValueSample& sample) {
    constexpr double least_bone = 200;
    constexpr double least_bone_share = 0.001;
    return layer.kind == VolumeKind::scalar && (layer.voxels->info().hounsfield || looks_like_ct(sample)) &&
           sample.share(least_bone, sample.max()) > least_bone_share;
}

/// Brightness in proportion to the value, as in a photograph.
Points picture_points(const Layer& layer, const ValueSample& sample, Mode mode) {
    constexpr double fat = -100;  // In Hounsfield units.
    const bool flat = flat_axis(layer.voxels->info()).has_value();
    const glm::dvec3 colour = channel_colour(layer).value_or(white);
    const auto ramp = [&](double low, double high) { return Points{{low, colour, 0}, {high, colour, 1}}; };
    const ValueSample trimmed = without_outliers(sample);
    const ValueLevels levels = find_levels(sample, layer.voxels->info().anatomical);
    const double darkest = std::min(trimmed.quantile(0.01), levels.background);

    // Colour voxels bring their own brightness.
    if (layer.kind == VolumeKind::rgb) return flat ? Points{{darkest, colour, 1}} : ramp(darkest, levels.threshold);
    if (flat) return looks_like_ct(sample) ? ramp(fat - 100, 400) : ramp(darkest, levels.peak);
    if (mode == Mode::minip) return ramp(darkest, levels.object);
    const ValueSample objects = trimmed.within(levels.threshold, trimmed.max());
    if (mode == Mode::mip) {
        const double brightest = objects.quantile(0.999);
        if (is_ct_with_bone(layer, sample) && brightest > 0) return ramp(fat, brightest);
        return ramp(levels.background, brightest);
    }
    // The longest way through the objects is a little more than the cube root of their share of the volume.
    const double share =
        static_cast<double>(objects.count()) / static_cast<double>(trimmed.count()) * sample.coverage();
    return ramp(darkest, std::lerp(levels.background, levels.object, std::min(1.3 * std::cbrt(share), 1.0)));
}

/// Bone and contrast agent stand solid in a faint body.
Points ct_points() {
    return {{-500, {0.85, 0.55, 0.4}, 0},    {-300, {0.95, 0.7, 0.55}, 0.04}, {-120, {0.9, 0.65, 0.45}, 0.001},
            {20, {0.7, 0.2, 0.15}, 0.002},   {110, {0.75, 0.15, 0.1}, 0.012}, {170, {0.9, 0.4, 0.25}, 0.25},
            {260, {0.96, 0.85, 0.68}, 0.75}, {700, {1, 0.98, 0.92}, 0.95}};
}

/// Colours for a haze, an object's edge, its body and its peaks.
using Ramp = std::array<glm::dvec3, 4>;
constexpr Ramp flesh{{{0.55, 0.16, 0.12}, {0.88, 0.5, 0.38}, {1, 0.84, 0.7}, {1, 0.98, 0.92}}};
constexpr Ramp sea_and_sand{{{0.1, 0.2, 0.7}, {0.2, 0.62, 0.88}, {0.75, 0.92, 0.9}, {1, 0.82, 0.4}}};

/// A solid, lit object inside a thin haze of what nearly belongs to it.
Points solid_points(const ValueLevels& levels, const Ramp& ramp) {
    return {{std::lerp(levels.background, levels.threshold, 0.6), ramp[0], 0},
            {levels.threshold, ramp[1], 0.08},
            {std::lerp(levels.threshold, levels.object, 0.6), ramp[2], 0.6},
            {levels.peak, ramp[3], 0.9}};
}

/// Stained structures glow in their channel's colour, and other channels show through them.
Points glowing_points(const ValueLevels& levels, const ValueSample& sample, const glm::dvec3& colour) {
    // The more of the volume a channel fills, the thinner it must be.
    const double density = std::clamp(0.035 / sample.share(levels.threshold, sample.max()), 0.2, 1.0);
    return {{std::lerp(levels.background, levels.threshold, 0.6), colour * 0.3, 0},
            {levels.threshold, colour * 0.6, 0.008 * density},
            {levels.object, colour * 0.95, 0.04 * density},
            {levels.peak, glm::mix(colour, white, 0.4), 0.25 * density}};
}

/// Such as an orbital, a vorticity or a difference: as much lies below zero as above, and most of it is near zero.
/// In a density map what is below zero is noise.
std::optional<double> signed_reach(const VolumeInfo& info, const ValueSample& sample) {
    const double below = -sample.quantile(0.002);
    const double above = sample.quantile(0.998);
    const double reach = std::max(below, above);
    const bool balanced = reach > 0 && std::min(below, above) > 0.6 * reach;
    const bool mostly_zero = sample.share(-0.2 * reach, 0.2 * reach) > 0.6;
    return balanced && mostly_zero && info.format != "mrc" ? std::optional(reach) : std::nullopt;
}

/// Cold lobes below zero and warm ones above.
Points signed_points(double reach) {
    return {{-reach, {0.7, 0.9, 1}, 0.9},         {-0.45 * reach, {0.2, 0.55, 0.95}, 0.4},
            {-0.25 * reach, {0.1, 0.25, 0.7}, 0}, {0.25 * reach, {0.7, 0.2, 0.1}, 0},
            {0.45 * reach, {1, 0.55, 0.2}, 0.4},  {reach, {1, 0.92, 0.65}, 0.9}};
}

/// Sets the points and the shading of a layer that holds at least two values and is seen as a solid.
void choose_volume_look(Layer& layer, const ValueSample& sample, Progress& progress) {
    const VolumeInfo& info = layer.voxels->info();
    const std::optional<glm::dvec3> colour = channel_colour(layer);
    Points& points = layer.transfer.points;
    layer.shading = true;

    if (sample.entries().size() == 2) {
        const glm::dvec3 surface = colour.value_or(ivory);
        points = {{std::lerp(sample.min(), sample.max(), 0.25), surface, 0},
                  {std::lerp(sample.min(), sample.max(), 0.75), surface, 0.99}};
    } else if (is_ct_with_bone(layer, sample)) {
        points = ct_points();
    } else if (const std::optional<double> reach = colour ? std::nullopt : signed_reach(info, sample)) {
        points = signed_points(*reach);
    } else {
        const ValueLevels levels =
            find_levels(sample, info.anatomical, colour ? ValueSample() : sample_edges(layer, progress));
        points = colour ? glowing_points(levels, sample, *colour)
                        : solid_points(levels, info.anatomical ? flesh : sea_and_sand);
        layer.shading = !colour;
        if (levels.peak < levels.background) std::ranges::reverse(points);
    }
}

/// Simulations mark missing data with a value such as 1e30, which would otherwise take the last point's opacity.
void hide_missing_data(Points& points, const ValueSample& sample) {
    constexpr double least_marker_distance = 1e6;
    const double span = points.back().value - points.front().value;
    const double away = sample.commonest().value - points.back().value;
    if (span == 0 || std::abs(away) <= least_marker_distance * span) return;
    const TransferPoint end = away > 0 ? points.back() : points.front();
    if (end.opacity == 0) return;
    points.insert(away > 0 ? points.end() : points.begin(), {end.value + std::copysign(2 * span, away), end.colour, 0});
}

/// `values` is not needed for a label map.
Layer with_look(Layer layer, const ValueSample& values, Mode mode, Progress& progress) {
    const bool labels = layer.kind == VolumeKind::labels;
    const ValueSample counted =
        labels ? count_values(*layer.voxels, layer.channel, layer.frame, progress) : ValueSample();
    const ValueSample& sample = labels ? counted : values;
    const VolumeInfo& info = layer.voxels->info();
    const std::optional<int> flat = flat_axis(info);
    layer.transfer = {.unit = default_unit(info, sample.coverage())};
    layer.shading = false;
    if (labels) {
        layer.transfer.points = label_points(layer, sample);
        layer.shading = !flat;
    } else if (sample.entries().size() == 1 && sample.min() == 0 && is_large(info) &&
               !known_layer_value(layer, {.size = info.size})) {
        // Whatever the sample has missed is to be seen.
        const glm::dvec3 colour = channel_colour(layer).value_or(ivory);
        layer.transfer.points = {{0, colour, 0}, {std::abs(info.slope), colour, 0.99}};
    } else if (sample.entries().size() < 2) {
        // An unused channel must not veil the others.
        const bool unused = info.channels > 1 && layer.kind != VolumeKind::rgb && sample.min() == 0;
        const double opacity = flat || is_projection(mode) ? 0.6 : 0.01;
        layer.transfer.points = {{sample.min(), channel_colour(layer).value_or(ivory), unused ? 0 : opacity}};
    } else if (flat || is_projection(mode)) {
        layer.transfer.points = picture_points(layer, sample, mode);
    } else {
        choose_volume_look(layer, sample, progress);
    }
    // An albedo of 1 absorbs nothing, so hollows would glow.
    if (mode == Mode::path) layer.brightness = 0.9;
    layer.iso = default_iso(layer.transfer);
    if (layer.kind == VolumeKind::scalar) hide_missing_data(layer.transfer.points, sample);
    return layer;
}

ValueSample sample_of(const Layer& layer, Progress& progress) {
    return layer.kind == VolumeKind::labels ? ValueSample() : sample_values(layer, progress);
}

}  // namespace

Layer with_default_look(Layer layer, Mode mode, Progress& progress) {
    const ValueSample sample = sample_of(layer, progress);
    return with_look(std::move(layer), sample, mode, progress);
}

Layer with_default_kind_and_look(Layer layer, Mode mode, Progress& progress) {
    layer.kind = default_kind(layer.voxels->info(), layer.channel);
    const ValueSample sample = sample_of(layer, progress);
    const bool lone_scalar = layer.kind == VolumeKind::scalar && layer.voxels->info().channels == 1;
    if (lone_scalar && looks_like_labels(sample)) layer.kind = VolumeKind::labels;
    return with_look(std::move(layer), sample, mode, progress);
}

VolumeKind default_kind(const VolumeInfo& info, std::int64_t channel) {
    return info.kind == VolumeKind::rgb && channel != 0 ? VolumeKind::scalar : info.kind;
}

std::vector<Layer> default_layers(const Layer& file, Mode mode, Progress& progress) {
    const VolumeInfo& info = file.voxels->info();
    const std::int64_t count = info.kind == VolumeKind::rgb ? 1 : std::min(info.channels, most_default_channels);
    std::vector<Layer> layers;
    for (std::int64_t channel = 0; channel < count; ++channel) {
        Layer layer = file;
        layer.channel = channel;
        layers.push_back(with_default_kind_and_look(std::move(layer), mode, progress));
    }
    return layers;
}

std::optional<glm::dvec3> channel_colour(const Layer& layer) {
    constexpr std::array<glm::dvec3, 8> palette{{{0.2, 1, 0.3},
                                                 {1, 0.25, 0.9},
                                                 {0.25, 0.6, 1},
                                                 {1, 0.8, 0.15},
                                                 {1, 0.3, 0.2},
                                                 {0.2, 1, 0.95},
                                                 {0.65, 0.45, 1},
                                                 {0.9, 0.9, 0.9}}};
    const VolumeInfo& info = layer.voxels->info();
    const auto channel = static_cast<std::size_t>(layer.channel);
    if (layer.kind == VolumeKind::rgb) return std::nullopt;
    if (channel < info.channel_info.size()) {
        const std::optional<glm::dvec3>& given = info.channel_info[channel].colour;
        if (given && *given != glm::dvec3(0)) return given;
    }
    if (info.channels == 1) return std::nullopt;
    return palette.at(channel % palette.size());
}

double default_unit(const VolumeInfo& info) {
    const std::optional<int> flat = flat_axis(info);
    return flat ? lengths_of(info)[*flat] : glm::length(lengths_of(info)) * unit_per_diagonal;
}

double default_unit(const VolumeInfo& info, double coverage) {
    return default_unit(info) * (flat_axis(info) ? 1 : std::cbrt(coverage));
}

double default_iso(const TransferFunction& transfer) {
    const Points& points = transfer.points;
    if (points.empty()) return 0;
    const auto [clearest, densest] = std::ranges::minmax(points, {}, &TransferPoint::opacity);
    const double half = std::midpoint(clearest.opacity, densest.opacity);
    const auto crossing = std::ranges::adjacent_find(points, [&](const TransferPoint& a, const TransferPoint& b) {
        return (a.opacity < half) != (b.opacity < half);
    });
    double place = std::midpoint(points.front().value, points.back().value);
    if (crossing != points.end()) {
        const TransferPoint& next = *(crossing + 1);
        place = std::lerp(crossing->value, next.value, (half - crossing->opacity) / (next.opacity - crossing->opacity));
    }
    return transfer.scale != 0 ? place / transfer.scale + transfer.offset : place;
}

}  // namespace raylume
