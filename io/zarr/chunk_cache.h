#pragma once
#include "io/bulk/chunk_cache.h"

namespace raylume::zarr {

using raylume::ChunkCache;

}  // namespace raylume::zarr
