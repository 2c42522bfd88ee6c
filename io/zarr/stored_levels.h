#pragma once
#include "io/zarr/chunked_volume.h"

namespace raylume::zarr {

/// Links those levels of `image` that come after the one numbered `number`, and can serve as its pyramid, to it.
void link_coarser_levels(const Node& image, std::size_t number, const std::shared_ptr<ChunkedVolume>& opened);

}  // namespace raylume::zarr
