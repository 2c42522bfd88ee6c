#include "io/bulk/checks.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cmath>

#include "io/bulk/chunk_cache.h"
#include "io/bulk/memory_limit.h"
#include "scene/error.h"

namespace raylume {
namespace {

double gibibytes(std::uint64_t bytes) { return std::ldexp(static_cast<double>(bytes), -30); }

void check_count(std::int64_t count, std::int64_t most, std::string_view what) {
    if (count < 1 || count > most)
        throw Error(fmt::format("{} {} is outside the limits of 1 to {}", count, what, most));
}

/// With small pages, faulting fresh memory in takes as long as inflating into it.
void prefer_large_pages([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t large_page = 2U << 20U;
    void* start = bytes.data();
    std::size_t length = bytes.size();
    if (std::align(large_page, large_page, start, length) != nullptr) {
        ::madvise(start, length / large_page * large_page, MADV_HUGEPAGE);
    }
#endif
}

struct CountedVolume {
    explicit CountedVolume(VolumeInfo info) : volume(std::move(info)) {}

    MemoryVolume volume;
    std::shared_ptr<const void> count = ChunkCache::count_as_kept(volume.bytes().size());
};

}  // namespace

void check_header_length(std::uint64_t bytes) {
    if (bytes > most_header_bytes) {
        throw Error(fmt::format("the header is longer than the limit of {} MiB", most_header_bytes >> 20U));
    }
}

std::int64_t checked_product(std::span<const std::int64_t> sizes) {
    constexpr std::int64_t most = std::int64_t{1} << 60U;  // Leaves room to add offsets.
    std::int64_t product = 1;
    for (const std::int64_t size : sizes) {
        if (size < 1) throw Error(fmt::format("a size is {}, but must be at least 1", size));
        if (size > most / product) throw Error("the sizes overflow: no file is that large");
        product *= size;
    }
    return product;
}

std::uint64_t checked_byte_count(const VolumeInfo& info) {
    for (const std::int64_t size : info.size) check_count(size, most_voxels_per_axis, "voxels along an axis");
    check_count(info.channels, most_channels, "channels");
    check_count(info.frames, most_frames, "frames");
    const auto voxel_bytes = static_cast<std::int64_t>(size_of(info.type));
    return static_cast<std::uint64_t>(
        checked_product(std::array{info.size[0], info.size[1], info.size[2], info.channels, info.frames, voxel_bytes}));
}

void check_volume_info(const VolumeInfo& info) {
    checked_byte_count(info);
    for (int column = 0; column < 4; ++column) {
        if (!std::isfinite(glm::length(info.index_to_world[column]))) {
            throw Error("the voxel size, orientation or origin is not finite");
        }
    }
    const auto direction = [&](int axis) { return glm::normalize(glm::dvec3(info.index_to_world[axis])); };
    if (!(std::abs(glm::dot(direction(0), glm::cross(direction(1), direction(2)))) > 1e-6)) {
        throw Error("the orientation matrix is singular: an axis has no length, or the three lie in one plane");
    }
    if (!std::isfinite(info.slope) || !std::isfinite(info.intercept))
        throw Error("the slope or intercept is not finite");
}

bool fits_in_memory(std::uint64_t bytes) { return bytes <= memory_limit(); }

std::shared_ptr<MemoryVolume> allocate_volume(VolumeInfo info) {
    check_volume_info(info);
    if (const std::uint64_t bytes = checked_byte_count(info); !fits_in_memory(bytes)) {
        throw Error(fmt::format("the voxels need {:.1f} GiB of memory, and this computer has {:.1f} GiB",
                                gibibytes(bytes), gibibytes(memory_limit())));
    }
    const auto counted = std::make_shared<CountedVolume>(std::move(info));
    prefer_large_pages(counted->volume.bytes());
    return {counted, &counted->volume};
}

}  // namespace raylume
