#pragma once
#include <filesystem>
#include <string>

#include "tests/support/files.h"

namespace raylume::test {

/// An NRRD of a ball with stripes three voxels wide, which a coarse level would blur. With a `fourth_kind`, "list" or
/// "time", it has three channels or frames, each with stripes along another axis.
std::string striped_ball(int side, const std::string& fourth_kind = {});

/// Converts a volume to an OME-Zarr beside it.
std::filesystem::path as_zarr(const std::filesystem::path& volume, const std::string& name);

/// Overwrites the first chunk of a store's finest level, and returns its path.
std::filesystem::path damage_a_chunk(const std::filesystem::path& store);

}  // namespace raylume::test
