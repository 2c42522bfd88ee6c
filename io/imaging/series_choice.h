#pragma once
#include <span>

#include "scene/open_options.h"

namespace raylume {

/// The index of the series that the options name, or else `otherwise`. Throws an Error that lists the right names.
std::size_t choose_series(std::span<const SeriesInfo> series, const OpenOptions& options, std::size_t otherwise);

/// Lists the series in `info`, if there is a choice.
void offer_series(VolumeInfo& info, std::vector<SeriesInfo> series, std::size_t opened);

}  // namespace raylume
