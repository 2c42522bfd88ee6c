#include "app/viewer/panels/layer_values.h"

#include <algorithm>
#include <cmath>

namespace raylume::viewer {
namespace {

/// A few wild values must not squeeze all others into one bar.
ValueRange usual_range(const ValueSample& sample) {
    const ValueRange usual{sample.quantile(0.0005), sample.quantile(0.9995)};
    const double margin = usual.span();
    const ValueRange range{margin > 0 ? std::max(sample.min(), usual.low - margin) : sample.min(),
                           margin > 0 ? std::min(sample.max(), usual.high + margin) : sample.max()};
    const double half = std::max(std::abs(range.low) / 2, 0.5);
    return range.usable() ? range : ValueRange{range.low - half, range.low + half};
}

}  // namespace

bool LayerValues::follow(const Layer& layer, bool is_playing) {
    const bool is_other = voxels_.lock() != layer.voxels || kind_ != layer.kind || channel_ != layer.channel;
    if (!is_other && (frame_ == layer.frame || is_playing || gathering())) return false;
    voxels_ = layer.voxels;
    kind_ = layer.kind;
    channel_ = layer.channel;
    frame_ = layer.frame;
    if (is_other) take({}, layer.transfer.points.empty() ? ValueRange() : range_of_points(layer.transfer));
    sampling_.start(
        [this, layer, is_first = sample_.empty(), before = range_](Progress& progress) {
            ValueSample sample = layer.kind == VolumeKind::labels
                                     ? count_values(*layer.voxels, layer.channel, layer.frame, progress)
                                     : sample_values(layer, progress);
            ValueRange range = usual_range(sample);
            if (!is_first) range = {std::min(range.low, before.low), std::max(range.high, before.high)};
            return [this, sample = std::move(sample), range] { take(sample, range); };
        },
        // Drawing reads the same voxels, and reports what is wrong with them.
        [this](const std::string& /*cause*/) { take({}, range_); });
    return is_other;
}

void LayerValues::take(ValueSample sample, const ValueRange& range) {
    sample_ = std::move(sample);
    range_ = range.usable() ? range : ValueRange();
    ++revision_;
}

}  // namespace raylume::viewer
