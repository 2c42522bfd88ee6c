#pragma once
#include "tests/io/volume_samples.h"

/// For formats that keep a volume in many pictures or files.
namespace raylume::sample {

/// One slice of `channels` channels from `channel` on, as a volume of its own.
Volume slice_of(const Volume& volume, std::int64_t z, std::int64_t channel = 0, std::int64_t frame = 0,
                std::int64_t channels = 1);

/// Opening `path` and reading its first voxel must fail with a FileError that names `file` and contains `cause`.
testing::AssertionResult blames(const std::filesystem::path& path, std::string_view file, std::string_view cause,
                                const OpenOptions& options = {});

testing::AssertionResult has_note(const Source& source, std::string_view text);

/// The ids of the series, with a star after the one that is open.
std::string series_of(const Source& source);

}  // namespace raylume::sample
