#pragma once
#include "io/bulk/storage_order.h"
#include "io/zarr/node.h"

// What OME-Zarr's attributes say about an array. `image` is the group with the "multiscales", or a plain array itself.
namespace raylume::zarr {

/// The paths of an image's levels within it, from fine to coarse; empty if it is no multiscale image.
std::vector<std::string> level_paths(const Node& image);

std::string image_name(const Node& image);

/// Gives each axis of the array its role, and sets the sizes of `info`.
std::vector<AxisRole> read_axes(const Node& image, const Node& array, VolumeInfo& info);

/// Adds the placement of a level, the channels and the labels.
void describe_image(const Node& image, std::size_t level, std::span<const AxisRole> roles, VolumeInfo& info);

}  // namespace raylume::zarr
