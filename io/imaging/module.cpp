#include "io/imaging/module.h"

#include "io/dicom/read_dicom.h"
#include "io/stack/read_image_stack.h"
#include "io/tiff/read_tiff.h"
#include "io/zarr/read_zarr.h"
#include "io/zarr/write_image.h"
#include "scene/host_budget.h"

extern "C" [[gnu::visibility("default")]] const raylume::ImagingReaders raylume_imaging_readers{
    .dicom = raylume::read_dicom,
    .tiff = raylume::read_tiff,
    .image_stack = raylume::read_image_stack,
    .zarr = raylume::read_zarr,
    .zarr_writer = raylume::zarr::write_image,
    .share_memory =
        [](std::uint64_t (*budget)(), raylume::ChunkCache::Pool& pool) {
            raylume::follow_host_budget(budget);
            raylume::ChunkCache::adopt_pool(pool);
        },
};
