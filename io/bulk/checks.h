#pragma once
#include <cstdint>
#include <memory>
#include <span>

#include "scene/memory_volume.h"

// What every reader checks before it trusts a header. Failures throw Error, and open_volume() adds the file's name.
namespace raylume {

inline constexpr std::int64_t most_voxels_per_axis = std::int64_t{1} << 24U;
inline constexpr std::int64_t most_channels = 1 << 16U;
inline constexpr std::int64_t most_frames = 1 << 20U;
inline constexpr std::int64_t most_data_files = 1 << 20U;
inline constexpr std::uint64_t most_header_bytes = 16U << 20U;

void check_header_length(std::uint64_t bytes);

/// Multiplies sizes, refusing one below 1 and a product that overflows.
std::int64_t checked_product(std::span<const std::int64_t> sizes);

/// The bytes of all channels and frames. Refuses sizes below 1 or past the limits.
std::uint64_t checked_byte_count(const VolumeInfo& info);

/// Refuses sizes as above, and a matrix that is singular or not finite.
void check_volume_info(const VolumeInfo& info);

bool fits_in_memory(std::uint64_t bytes);

/// Checks `info`, and that memory can hold the voxels, before it allocates them. They count against the host's budget.
std::shared_ptr<MemoryVolume> allocate_volume(VolumeInfo info);

}  // namespace raylume
