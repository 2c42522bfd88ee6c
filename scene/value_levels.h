#pragma once
#include "scene/value_sample.h"

namespace raylume {

/// Where a scan's background ends and its objects begin. The levels ascend, or for dark objects on a bright
/// background descend. They follow any change of the values' offset and scale, and ignore outliers.
struct ValueLevels {
    double background = 0;  ///< Typical of what should be clear.
    double threshold = 0;   ///< The objects' edge.
    double object = 0;      ///< Typical of the objects.
    double peak = 0;        ///< Near the end of the objects' values.
};

/// `sample` must hold at least two distinct values. Objects are taken to be bright, unless `edges`, a sample of the
/// volume's rim, shows that the background is. A scan of a patient may be all tissue, with no background to speak of.
ValueLevels find_levels(const ValueSample& sample, bool of_a_patient, const ValueSample& edges = {});

/// The sample without the few values that lie far from all the rest, such as hot pixels and markers of missing data.
/// Keeps at least two distinct values if there are two.
ValueSample without_outliers(const ValueSample& sample);

/// True if there is a peak for air and one for soft tissue, where Hounsfield units put them.
bool looks_like_ct(const ValueSample& sample);

/// True if the values are whole numbers from zero that stay the same over whole regions.
bool looks_like_labels(const ValueSample& sample);

}  // namespace raylume
