#include "io/imaging/open_planes.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/chunk_cache.h"
#include "io/imaging/plane_volume.h"

namespace raylume {

// Decoding straight into one large allocation is the quickest way to have all of a compressed volume.
bool decodes_at_once(std::uint64_t bytes, bool raw) {
    return bytes <= std::min<std::uint64_t>(ChunkCache::room_to_keep() / 2, raw ? 64U << 20U : 1U << 30U);
}

std::shared_ptr<const VoxelSource> open_planes(PlaneSet set, MakePlaneDecoder make_decoder, const std::string& stage,
                                               Progress& progress) {
    if (!decodes_at_once(checked_byte_count(set.info), set.all_raw())) {
        return std::make_shared<PlaneVolume>(std::move(set), std::move(make_decoder));
    }
    const std::shared_ptr<MemoryVolume> volume = allocate_volume(set.info);

    // Large pictures are cut into bands, so that a few of them still use every core.
    constexpr std::int64_t band_bytes = 4 << 20U;
    const std::int64_t width = set.info.size[0];
    const std::int64_t height = set.info.size[1];
    const std::int64_t row_bytes = width * static_cast<std::int64_t>(size_of(set.info.type));
    const std::int64_t tile_rows = set.largest_tile()[1];
    const std::int64_t band_rows = std::max<std::int64_t>(band_bytes / row_bytes / tile_rows, 1) * tile_rows;
    const std::int64_t bands = (height - 1) / band_rows + 1;
    const std::int64_t jobs = std::ssize(set.planes) * bands;
    progress.begin(stage, static_cast<std::uint64_t>(jobs));
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, jobs), [&](const auto& range) {
        const std::unique_ptr<PlaneDecoder> decoder = make_decoder();
        for (std::int64_t job = range.begin(); job != range.end(); ++job) {
            const Plane& plane = set.planes[static_cast<std::size_t>(job / bands)];
            const std::int64_t top = job % bands * band_rows;
            PlanePart part{
                .top = top, .width = width, .height = std::min(band_rows, height - top), .row_bytes = row_bytes};
            for (std::int64_t sample = 0; sample < plane.samples; ++sample) {
                part.samples.push_back(volume->bytes(plane.channel + sample, plane.frame).data() +
                                       (plane.slice * height + top) * row_bytes);
            }
            decoder->decode(set, plane, part);
            progress.advance(1);
        }
    });
    return volume;
}

}  // namespace raylume
