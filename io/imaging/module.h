#pragma once
#include "io/bulk/chunk_cache.h"
#include "io/formats/reader.h"
#include "io/formats/zarr_writer.h"

// The readers of DICOM, TIFF, image stacks and Zarr need twenty shared libraries, which take milliseconds to load.
// So they live in a module beside the program, and this is all that the two know of each other.
namespace raylume {

struct ImagingReaders {
    decltype(VolumeReader::open) dicom;
    decltype(VolumeReader::open) tiff;
    decltype(VolumeReader::open) image_stack;
    decltype(VolumeReader::open) zarr;
    decltype(&write_zarr) zarr_writer;

    /// Comes first, so that the module and the program keep one budget.
    void (*share_memory)(std::uint64_t (*budget)(), ChunkCache::Pool& pool);
};

inline constexpr const char* imaging_module_name = "raylume-imaging.so";

/// The name under which the module exports its ImagingReaders.
inline constexpr const char* imaging_readers_symbol = "raylume_imaging_readers";

}  // namespace raylume
