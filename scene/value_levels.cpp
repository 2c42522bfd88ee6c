#include "scene/value_levels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace raylume {
namespace {

using Entry = ValueSample::Entry;

constexpr double beyond_all = std::numeric_limits<double>::infinity();

/// The share of the variance that the best split explains is 0.64 in normal noise, 0.75 where all values are equally
/// common, and more where objects stand clear of a background.
constexpr double least_clear_separation = 0.72;

/// Where they do not, as in a density map, objects begin this many standard deviations from the mean.
constexpr double contour_deviations = 1.5;

/// Dark objects make a tail towards low values.
constexpr double least_dark_skew = 0.25;

/// How values are spread, measured from 0 at the least to 1 at the greatest.
struct Shape {
    double mean = 0;
    double deviation = 0;
    double skew = 0;
    double split = 0;       ///< Otsu's threshold.
    double separation = 0;  ///< The share of the variance that `split` explains.
};

Shape shape_of(const ValueSample& sample) {
    const double half_range = sample.max() / 2 - sample.min() / 2;
    const auto place = [&](const Entry& entry) { return (entry.value / 2 - sample.min() / 2) / half_range; };
    const auto share = [&](const Entry& entry) {
        return static_cast<double>(entry.count) / static_cast<double>(sample.count());
    };

    Shape shape;
    for (const Entry& entry : sample.entries()) shape.mean += share(entry) * place(entry);
    double variance = 0;
    for (const Entry& entry : sample.entries()) {
        const double away = place(entry) - shape.mean;
        variance += share(entry) * away * away;
        shape.skew += share(entry) * away * away * away;
    }
    shape.deviation = std::sqrt(variance);
    shape.skew /= variance * shape.deviation;

    double below = 0;
    double moment = 0;
    for (const Entry& entry : sample.entries().first(sample.entries().size() - 1)) {
        below += share(entry);
        moment += share(entry) * (shape.mean - place(entry));
        const double separation = moment * moment / (below * (1 - below) * variance);
        if (separation <= shape.separation) continue;
        shape.separation = separation;
        shape.split = shape.mean + (moment / (1 - below) - moment / below) / 2;  // Midway between the two means.
    }
    return shape;
}

ValueSample negated(const ValueSample& sample) {
    std::vector<Entry> entries(sample.entries().rbegin(), sample.entries().rend());
    for (Entry& entry : entries) entry.value = -entry.value;
    return ValueSample(std::move(entries));
}

ValueLevels levels_of_bright_objects(const ValueSample& sample, const Shape& shape, bool all_tissue) {
    double edge = shape.split;
    if (shape.separation < least_clear_separation && !all_tissue) {
        edge = std::clamp(shape.mean + contour_deviations * shape.deviation, edge, (1 + edge) / 2);
    }
    const double threshold = std::lerp(sample.min(), sample.max(), edge);
    const ValueSample objects = sample.within(threshold, beyond_all);
    return {sample.within(-beyond_all, threshold).quantile(0.5), threshold, objects.quantile(0.5),
            objects.quantile(0.99)};
}

/// The sample less one value.
ValueSample without(const ValueSample& sample, double value) {
    std::vector<Entry> rest(sample.entries().begin(), sample.entries().end());
    std::erase_if(rest, [&](const Entry& entry) { return entry.value == value; });
    return ValueSample(std::move(rest));
}

}  // namespace

ValueSample without_outliers(const ValueSample& sample) {
    constexpr std::size_t fewest_values_to_judge = 16;
    constexpr double tail = 0.005;
    if (sample.entries().size() < fewest_values_to_judge) return sample;

    // Sparse data is nearly all one value, which must not make outliers of the rest.
    const double commonest = sample.commonest().value;
    const ValueSample rest = without(sample, commonest);
    const double low = rest.quantile(tail);
    const double high = rest.quantile(1 - tail);
    const double width = high - low;

    // A common value may lie further off, but not as far as a marker of missing data such as -9999 or 1e30 does.
    constexpr double farthest_background = 50;
    const bool marker = commonest != 0 && std::abs(commonest - low) > farthest_background * width;
    const double kept = marker ? low : commonest;
    ValueSample inside = sample.within(std::min(low - width, kept), std::max(high + width, kept));
    return inside.entries().size() >= 2 ? inside : sample;
}

ValueLevels find_levels(const ValueSample& sample, bool of_a_patient, const ValueSample& edges) {
    const ValueSample trimmed = without_outliers(sample);
    const Shape shape = shape_of(trimmed);
    // Maps of statistics, which have both signs, are more like density maps than like tissue.
    if (of_a_patient) return levels_of_bright_objects(trimmed, shape, trimmed.quantile(0.01) >= 0);

    const ValueSample rim = edges.within(trimmed.min(), trimmed.max());
    const bool bright_rim = !rim.empty() && rim.quantile(0.5) > std::lerp(trimmed.min(), trimmed.max(), shape.split);
    if (!bright_rim || shape.skew > -least_dark_skew) return levels_of_bright_objects(trimmed, shape, false);
    const ValueSample opposite = negated(trimmed);
    const ValueLevels levels = levels_of_bright_objects(opposite, shape_of(opposite), false);
    return {-levels.background, -levels.threshold, -levels.object, -levels.peak};
}

bool looks_like_ct(const ValueSample& sample) {
    // Three bands of equal width.
    const double air = sample.share(-1100, -750);
    const double between = sample.share(-625, -275);
    const double tissue = sample.share(-175, 175);
    return std::min(air, tissue) > std::max(0.03, 1.5 * between);
}

bool looks_like_labels(const ValueSample& sample) {
    constexpr double least_evenness = 0.7;
    constexpr std::size_t few_values = 32;
    const std::span<const Entry> entries = sample.entries();
    if (entries.size() < 3 || sample.min() != 0 || sample.evenness() < least_evenness) return false;
    if (!std::ranges::all_of(entries, [](const Entry& entry) { return entry.value == std::floor(entry.value); })) {
        return false;
    }
    if (entries.size() <= few_values) return true;

    // A smooth or enlarged image is even too, but in it neighbouring values are about equally common.
    std::int64_t change = 0;
    std::int64_t total = 0;
    for (std::size_t i = 2; i + 1 < entries.size(); ++i) {
        change += std::abs(entries[i].count - entries[i - 1].count);
        total += entries[i].count;
    }
    return 2 * change > total;
}

}  // namespace raylume
