#pragma once
#include <limits>
#include <span>
#include <string>

#include "io/zarr/array_layout.h"
#include "scene/volume.h"

// The metadata of the stores that raylume writes: OME-Zarr 0.4, with the axes t, c, z, y and x.
namespace raylume::zarr {

inline constexpr const char* blosc_codec = "zstd";
inline constexpr int blosc_level = 2;
inline constexpr std::size_t blosc_block_bytes = 1U << 18U;

/// Of a channel's finite stored values.
struct StoredRange {
    double least = std::numeric_limits<double>::infinity();
    double greatest = -std::numeric_limits<double>::infinity();
};

/// The text of a level's .zarray.
std::string array_metadata(const ArrayLayout& layout);

/// The text of the image's .zattrs. `sizes` has one for each level, and `ranges` one for each channel.
std::string image_attributes(const VolumeInfo& info, std::span<const Extent> sizes,
                             std::span<const StoredRange> ranges);

}  // namespace raylume::zarr
