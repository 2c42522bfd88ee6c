#pragma once
#include "io/json_field.h"
#include "scene/volume.h"

// An attribute of an image that keeps what OME-Zarr has no words for, or would round.
namespace raylume::zarr {

inline constexpr const char* own_attribute_name = "raylume";

nlohmann::json own_attribute(const VolumeInfo& info);

/// Completes `info`, which holds what the standard attributes say of any one level.
void read_own_attribute(const JsonField& attribute, VolumeInfo& info);

}  // namespace raylume::zarr
