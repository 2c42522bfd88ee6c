#include "scene/map_levels.h"

#include <cmath>

#include "scene/repeated_map.h"
#include "scene/value_sample.h"

namespace raylume {

Spread spread_of(const Layer& layer, Progress& progress) {
    const auto* repeated = dynamic_cast<const RepeatedMap*>(layer.voxels.get());
    const ValueSample sample =
        repeated != nullptr ? sample_values(repeated->original(), 0, 0, progress) : sample_values(layer, progress);
    const auto count = static_cast<double>(sample.count());
    double mean = 0;
    for (const auto& [value, times] : sample.entries()) mean += value * (static_cast<double>(times) / count);
    double variance = 0;
    for (const auto& [value, times] : sample.entries()) {
        variance += (value - mean) * (value - mean) * (static_cast<double>(times) / count);
    }
    return {mean, variance > 0 ? std::sqrt(variance) : 1};
}

}  // namespace raylume
