#pragma once
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/memory_volume.h"

namespace raylume {

enum class AxisRole : std::uint8_t { x, y, z, channel, frame };

struct StoredAxis {
    AxisRole role = AxisRole::x;
    std::int64_t size = 1;
};

/// The axes of an array in a file, fastest first. Several may be channels or frames, and count on from each other.
using StorageOrder = std::vector<StoredAxis>;

/// x, y, z, channel, frame: the order of MemoryVolume.
StorageOrder planar_order(const VolumeInfo& info);

/// The same with the channels of each voxel side by side.
StorageOrder interleaved_order(const VolumeInfo& info);

/// Sets the size, channels and frames. Throws Error on sizes below 1 and on overflow.
void set_sizes(VolumeInfo& info, const StorageOrder& order);

bool is_planar(const StorageOrder& order);

/// How many values into the array the given index along one role lies.
std::int64_t stored_offset(const StorageOrder& order, AxisRole role, std::int64_t index);

/// Copies `count` values that lie `stride` values apart to consecutive places.
void gather_values(const std::byte* from, std::int64_t stride, std::int64_t count, std::size_t value_bytes,
                   std::byte* to);

/// One axis of a copy, with strides in values.
struct Walk {
    std::int64_t count;
    std::int64_t from_stride;
    std::int64_t to_stride;
};

/// Copies a box of values, and puts them into native order. The first walk is the innermost, and writes consecutive
/// values.
void copy_walks(std::span<const Walk> walks, const std::byte* from, std::byte* to, std::size_t value_bytes,
                std::endian order = std::endian::native);

/// Copies a run of the stored array, which starts at its value number `first`, to where it belongs in `volume`.
void scatter_values(const StorageOrder& order, std::int64_t first, std::span<const std::byte> values,
                    MemoryVolume& volume);

}  // namespace raylume
