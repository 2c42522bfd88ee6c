#pragma once
// What work outside the renderer needs, so that its time does not grow with a volume.
#include <array>
#include <exception>
#include <functional>
#include <optional>

#include "scene/erasing/shares.h"
#include "scene/progress.h"
#include "scene/pyramid.h"

namespace raylume {

/// True if a channel has too many voxels to look at them all.
bool is_large(const VolumeInfo& info);

/// True of the formats in which one voxel may cost as much as the chunk or strip around it.
bool decodes_in_chunks(const VolumeInfo& info);

/// Cuts at a power of two, where chunks usually end. The block must be two voxels or more along the axis.
std::array<VoxelBlock, 2> aligned_halves(const VoxelBlock& block, std::size_t axis);

/// The stored value, if all of the region is known to have it. NaN if it is known to have no finite one.
std::optional<long double> known_constant(const VoxelSource& voxels, const VoxelRegion& region);

/// The volume and those of its levels that can be read without building anything.
Levels finished_levels_of(const std::shared_ptr<const VoxelSource>& volume);

/// Takes the indices of one grid to those of another.
glm::dmat4 index_to_index(const VolumeInfo& from, const VolumeInfo& to);

/// Cuts the rows of a whole volume into pieces of `length` voxels and takes one in every `stride`, each at a random
/// place, since a regular pattern could fall in step with the data. Every call gives the same.
std::vector<VoxelRegion> spread_probes(const VoxelRegion& whole, std::int64_t length, std::int64_t stride);

/// Calls `read` with each index below `count` on all cores, and advances `progress` by one for each. It passes over
/// those that throw FileError, and if all do returns one of the errors.
std::exception_ptr for_each_readable(std::size_t count, const std::function<void(std::size_t)>& read,
                                     Progress& progress);

}  // namespace raylume
