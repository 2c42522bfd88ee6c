#include "io/dicom/open_pictures.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/chunk_cache.h"
#include "io/bulk/unpacked_volume.h"
#include "io/dicom/frame_reader.h"
#include "io/imaging/blame_file.h"
#include "io/imaging/plane_volume.h"

namespace raylume::dicom {
namespace {

using Instances = std::shared_ptr<const std::vector<Instance>>;

/// In the order of the files. A plane's file is the number of its instance, and its directory that of its frame.
std::vector<Plane> planes_of(const Stack& stack, const Instances& instances, std::int64_t channels) {
    std::vector<Plane> planes;
    for (std::int64_t slice = 0; const std::vector<Picture>& repeats : stack.slices) {
        for (std::int64_t time = 0; const Picture& picture : repeats) {
            planes.push_back({.file = static_cast<std::size_t>(picture.instance - instances->data()),
                              .directory = picture.index,
                              .slice = slice,
                              .frame = time++,
                              .samples = channels});
        }
        ++slice;
    }
    std::ranges::sort(planes, {}, [](const Plane& plane) { return std::pair(plane.file, plane.directory); });
    return planes;
}

class PictureDecoder final : public PlaneDecoder {
public:
    PictureDecoder(Instances instances, bool rescale) : instances_(std::move(instances)), rescale_(rescale) {}

    /// The frames of one deflated file must come in ascending order.
    void decode(const PlaneSet& set, const Plane& plane, const PlanePart& part) override {
        const Instance& instance = (*instances_)[plane.file];
        if (&instance != instance_) reader_ = std::make_unique<FrameReader>(instance);
        instance_ = &instance;
        blame_file(instance.path, [&] { reader_->read(plane.directory, rescale_, set.info.type, part.samples); });
    }

private:
    Instances instances_;
    bool rescale_;
    const Instance* instance_ = nullptr;
    std::unique_ptr<FrameReader> reader_;
};

/// A deflated file can only be read from its start, so its frames make one job.
std::vector<std::span<const Plane>> jobs_of(std::span<const Plane> planes, const Instances& instances) {
    std::vector<std::span<const Plane>> jobs;
    for (const Plane& plane : planes) {
        if ((*instances)[plane.file].codec == Codec::deflated && !jobs.empty() &&
            jobs.back().front().file == plane.file) {
            jobs.back() = {jobs.back().data(), jobs.back().size() + 1};
        } else {
            jobs.emplace_back(&plane, 1);
        }
    }
    return jobs;
}

}  // namespace

std::shared_ptr<const VoxelSource> open_pictures(VolumeInfo info, const Stack& stack, bool rescale, Instances instances,
                                                 Progress& progress) {
    std::vector<Plane> planes = planes_of(stack, instances, info.channels);
    PlaneSet set{.info = std::move(info), .planes = std::move(planes)};
    const std::uint64_t bytes = checked_byte_count(set.info);
    const std::vector<std::span<const Plane>> jobs = jobs_of(set.planes, instances);
    const MakePlaneDecoder make_decoder = [=] { return std::make_unique<PictureDecoder>(instances, rescale); };
    if (bytes > ChunkCache::room_to_keep() && jobs.size() == set.planes.size()) {
        return std::make_shared<PlaneVolume>(std::move(set), make_decoder);
    }

    const std::size_t slice_bytes = bytes / set.planes.size() / static_cast<std::size_t>(set.info.channels);
    const auto offset_of = [&](const Plane& plane, std::int64_t channel) {
        const std::int64_t grid = plane.frame * set.info.channels + channel;
        return static_cast<std::size_t>(grid * set.info.size[2] + plane.slice) * slice_bytes;
    };
    const auto decode_all = [&](const auto& decode_one) {
        progress.begin("Reading DICOM slices", set.planes.size());
        tbb::parallel_for_each(jobs, [&](std::span<const Plane> job) {
            PictureDecoder decoder(instances, rescale);
            for (const Plane& plane : job) {
                decode_one(decoder, plane);
                progress.advance(1);
            }
        });
    };
    if (unpacks_into_memory(bytes)) {
        const std::shared_ptr<MemoryVolume> volume = allocate_volume(set.info);
        decode_all([&](PictureDecoder& decoder, const Plane& plane) {
            PlanePart part;
            for (std::int64_t c = 0; c < plane.samples; ++c)
                part.samples.push_back(&volume->bytes()[offset_of(plane, c)]);
            decoder.decode(set, plane, part);
        });
        return volume;
    }
    std::uint64_t stored_bytes = 0;
    for (const auto job : jobs) stored_bytes += std::filesystem::file_size((*instances)[job.front().file].path);
    const UnpackedVolume unpacked(set.info, planar_order(set.info), stored_bytes);
    decode_all([&](PictureDecoder& decoder, const Plane& plane) {
        std::vector slices(static_cast<std::size_t>(plane.samples), std::vector<std::byte>(slice_bytes));
        PlanePart part;
        for (std::vector<std::byte>& slice : slices) part.samples.push_back(slice.data());
        decoder.decode(set, plane, part);
        for (std::int64_t c = 0; const std::vector<std::byte>& slice : slices)
            unpacked.write(offset_of(plane, c++), slice);
    });
    return unpacked.finish();
}

}  // namespace raylume::dicom
