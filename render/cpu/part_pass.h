#pragma once
#include "render/cpu/tile_drawer.h"

namespace raylume::cpu {

/// Runs PROGRAM_PART for a tile, in packets if `loops` and the layers allow. Returns the number of fetches made.
std::uint64_t draw_part(rays::Resources& resources, const PixelRect& tile, bool bricked, Loops loops);

}  // namespace raylume::cpu
