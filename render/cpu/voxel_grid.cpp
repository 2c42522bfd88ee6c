#include "render/cpu/voxel_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <new>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "scene/error.h"

namespace raylume::cpu {
namespace {

constexpr std::int64_t cache_line = 64;
constexpr std::size_t huge_page = 2 << 20;

/// An odd number of cache lines. At a power of two, the voxels along z would all compete for one set of the cache.
std::int64_t staggered(std::int64_t bytes) {
    return bytes < 64 * cache_line ? bytes : ((bytes + cache_line - 1) / cache_line | 1) * cache_line;
}

std::byte* allocate(std::size_t bytes) {
    void* memory = ::operator new(bytes, std::align_val_t{huge_page}, std::nothrow);
    if (memory == nullptr) throw OutOfDeviceMemory(fmt::format("there is no room in memory for {} MiB", bytes >> 20));
#ifdef __linux__
    // A ray meets a new small page at nearly every step. This is only advice, so it may fail.
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
    return static_cast<std::byte*>(memory);
}

}  // namespace

void VoxelGrid::Free::operator()(std::byte* bytes) const { ::operator delete(bytes, std::align_val_t{huge_page}); }

VoxelGrid::VoxelGrid(TexelFormat format, const Extent& size)
    : format_(format),
      size_(size),
      far_corner_(size[0], size[1], size[2]),
      texel_bytes_(static_cast<std::int64_t>(size_of(format_))),
      row_pitch_((apron + size_[0] + apron) * texel_bytes_),
      slice_pitch_(staggered(row_pitch_ * size_[1])),
      memory_(allocate(static_cast<std::size_t>(bytes()) + sizeof(std::uint32_t))),
      first_(memory_.get() + apron * texel_bytes_) {}

VoxelGrid::VoxelGrid(Texels& source) : VoxelGrid(source.format(), source.size()) {
    source.stream([&](std::size_t, const VoxelRegion& slab) { return place_of(slab.first[1], slab.first[2]); },
                  [&](std::size_t, const VoxelRegion& slab) { spread_rows(slab); });
}

void VoxelGrid::write(const PoolWrite& box) const {
    visit_format(format_, [&]<typename Texel>(Texel) {
        const auto row_bytes = static_cast<std::size_t>(box.size[0] * texel_bytes_);
        const std::byte* packed = box.texels.data();
        for (std::int64_t z = 0; z < box.size[2]; ++z) {
            for (std::int64_t y = 0; y < box.size[1]; ++y, packed += row_bytes) {
                auto* row = reinterpret_cast<Texel*>(place_of(box.first[1] + y, box.first[2] + z));
                std::memcpy(row + box.first[0], packed, row_bytes);
                if (box.first[0] == 0) std::fill_n(row - apron, apron, row[0]);
                if (box.first[0] + box.size[0] == size_[0]) std::fill_n(row + size_[0], apron, row[size_[0] - 1]);
            }
        }
    });
}

/// A slab arrives packed at the start of its place. The last row moves first, so that none is overwritten.
void VoxelGrid::spread_rows(const VoxelRegion& slab) const {
    const std::byte* packed = place_of(slab.first[1], slab.first[2]);
    visit_format(format_, [&]<typename Texel>(Texel) {
        for (std::int64_t i = slab.size[1] * slab.size[2] - 1; i >= 0; --i) {
            auto* row =
                reinterpret_cast<Texel*>(place_of(slab.first[1] + i % slab.size[1], slab.first[2] + i / slab.size[1]));
            std::memmove(row, packed + i * size_[0] * texel_bytes_, static_cast<std::size_t>(size_[0] * texel_bytes_));
            std::fill_n(row - apron, apron, row[0]);
            std::fill_n(row + size_[0], apron, row[size_[0] - 1]);
        }
    });
}

}  // namespace raylume::cpu
