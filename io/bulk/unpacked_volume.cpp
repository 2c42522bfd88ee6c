#include "io/bulk/unpacked_volume.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/bulk/checks.h"
#include "io/bulk/chunk_cache.h"
#include "io/bulk/file_volume.h"
#include "scene/error.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

std::uint64_t believable_size(const VolumeInfo& info, std::uint64_t encoded_bytes) {
    constexpr std::uint64_t most_growth = 1000;  // Deflate gets past this with nothing but one repeated value.
    check_volume_info(info);
    const std::uint64_t bytes = checked_byte_count(info);
    if (!fits_in_memory(bytes) && bytes / most_growth > encoded_bytes) {
        throw Error(
            fmt::format("the voxels need {:.1f} GiB of memory, more than this computer has, and over {} times "
                        "the size of their file. If it is sound, unpack it first",
                        std::ldexp(static_cast<double>(bytes), -30), most_growth));
    }
    return bytes;
}

bool all_zero(std::span<const std::byte> bytes) {
    return bytes.front() == std::byte{0} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

}  // namespace

bool unpacks_into_memory(std::uint64_t bytes) {
    return bytes <= ChunkCache::room_to_keep() || (bytes <= host_budget() && bytes > ScratchFile::room());
}

UnpackedVolume::UnpackedVolume(VolumeInfo info, StorageOrder order, std::uint64_t encoded_bytes)
    : info_(std::move(info)), order_(std::move(order)), file_(believable_size(info_, encoded_bytes)) {}

void UnpackedVolume::write(std::uint64_t offset, std::span<const std::byte> values) const {
    constexpr std::size_t block_bytes = 1U << 18U;
    while (!values.empty()) {
        const auto block = values.first(std::min<std::size_t>(values.size(), block_bytes - offset % block_bytes));
        if (!all_zero(block)) file_.write(offset, block);
        offset += block.size();
        values = values.subspan(block.size());
    }
}

std::shared_ptr<const VoxelSource> UnpackedVolume::finish() const {
    return std::make_shared<FileVolume>(info_, order_, file_.reader());
}

}  // namespace raylume
