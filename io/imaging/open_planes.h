#pragma once
#include "io/imaging/plane_decoder.h"

namespace raylume {

/// Decodes a small set into memory now, on all cores. A large one is read on demand.
std::shared_ptr<const VoxelSource> open_planes(PlaneSet set, MakePlaneDecoder make_decoder, const std::string& stage,
                                               Progress& progress);

/// Whether a set of so many bytes is small.
bool decodes_at_once(std::uint64_t bytes, bool raw);

}  // namespace raylume
