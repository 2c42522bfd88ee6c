#include "io/imaging/plane_volume.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "io/bulk/checks.h"
#include "scene/error.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

using Chunk = ChunkCache::Chunk;

/// The side of a brick with its border: the deepest read that comes often.
constexpr std::int64_t brick_side = 74;

auto place_of(const Plane& plane) { return std::tuple(plane.frame, plane.slice, plane.channel); }

PlaneSet sorted(PlaneSet set) {
    check_volume_info(set.info);
    std::ranges::sort(set.planes, {}, place_of);
    return set;
}

/// Enough tiles to be worth opening a file for.
VolumeInfo piece_shape(const PlaneSet& set) {
    constexpr std::uint64_t least_bytes = 1U << 18U;
    const auto [width, height] = set.largest_tile();
    VolumeInfo piece{.type = set.info.type,
                     .size = {width, height, 1},
                     .channels = std::ranges::max(set.planes, {}, &Plane::samples).samples};
    const Extent& whole = set.info.size;
    while (checked_byte_count(piece) < least_bytes && (piece.size[0] < whole[0] || piece.size[1] < whole[1])) {
        const bool widen = piece.size[1] == whole[1] || (piece.size[0] < whole[0] && piece.size[0] <= piece.size[1]);
        const std::size_t axis = widen ? 0 : 1;
        piece.size.at(axis) = std::min(2 * piece.size.at(axis), whole.at(axis));
    }
    return piece;
}

}  // namespace

PlaneVolume::PlaneVolume(PlaneSet set, MakePlaneDecoder make_decoder)
    : set_(sorted(std::move(set))),
      make_decoder_(std::move(make_decoder)),
      raw_(set_.all_raw()),
      value_bytes_(static_cast<std::int64_t>(size_of(set_.info.type))),
      piece_(piece_shape(set_)),
      across_((set_.info.size[0] - 1) / piece_.size[0] + 1),
      down_((set_.info.size[1] - 1) / piece_.size[1] + 1),
      outgrows_cache_(outgrows_cache()),
      // A decoder may hold as much again as its piece.
      cache_([this](std::int64_t key) { return decode_for_cache(key); }, 2 * checked_byte_count(piece_)) {
    if (!raw_ && !fits_in_memory(2 * checked_byte_count(piece_))) {
        throw Error("one slice is compressed in a single piece that is too large for this computer's memory");
    }
}

bool PlaneVolume::outgrows_cache() const {
    VolumeInfo needed = set_.info;
    needed.frames = 1;
    if (checked_byte_count(needed) <= host_budget() / 3) return false;
    // Threads may be at the end of one row of bricks and at the start of the next.
    needed.size[1] = std::min(needed.size[1], 2 * (piece_.size[1] + brick_side));
    needed.size[2] = std::min(needed.size[2], brick_side);
    return checked_byte_count(needed) > host_budget() / 4;
}

const Plane& PlaneVolume::plane_at(std::int64_t slice, const VoxelRegion& region) const {
    return *std::prev(
        std::ranges::upper_bound(set_.planes, std::tuple(region.frame, slice, region.channel), {}, place_of));
}

const Plane& PlaneVolume::plane_of(std::int64_t key) const {
    return set_.planes[static_cast<std::size_t>(key / (across_ * down_))];
}

PlanePart PlaneVolume::part_of(std::int64_t key) const {
    PlanePart part{.left = key % across_ * piece_.size[0], .top = key / across_ % down_ * piece_.size[1]};
    part.width = std::min(piece_.size[0], set_.info.size[0] - part.left);
    part.height = std::min(piece_.size[1], set_.info.size[1] - part.top);
    part.row_bytes = piece_.size[0] * value_bytes_;
    return part;
}

std::vector<std::int64_t> PlaneVolume::keys_in(const VoxelRegion& region) const {
    const auto [left, top, front] = region.first;
    std::vector<std::int64_t> keys;
    for (std::int64_t z = front; z < front + region.size[2]; ++z) {
        const std::int64_t plane = &plane_at(z, region) - set_.planes.data();
        for (std::int64_t y = top / piece_.size[1]; y * piece_.size[1] < top + region.size[1]; ++y) {
            for (std::int64_t x = left / piece_.size[0]; x * piece_.size[0] < left + region.size[0]; ++x) {
                keys.push_back((plane * down_ + y) * across_ + x);
            }
        }
    }
    return keys;
}

PlaneVolume::Overlap PlaneVolume::overlap_of(std::int64_t key, const VoxelRegion& region) const {
    const Plane& plane = plane_of(key);
    const PlanePart part = part_of(key);
    const std::int64_t left = std::max(part.left, region.first[0]);
    const std::int64_t top = std::max(part.top, region.first[1]);
    const Extent size{std::min(part.left + part.width, region.first[0] + region.size[0]) - left,
                      std::min(part.top + part.height, region.first[1] + region.size[1]) - top, 1};
    const std::int64_t row = (plane.slice - region.first[2]) * region.size[1] + top - region.first[1];
    return {{{left - part.left, top - part.top, 0}, size, region.channel - plane.channel},
            (row * region.size[0] + left - region.first[0]) * value_bytes_};
}

Chunk PlaneVolume::decode(std::int64_t key) const {
    const Plane& plane = plane_of(key);
    PlanePart part = part_of(key);
    const std::int64_t sample_bytes = part.row_bytes * piece_.size[1];
    Chunk chunk{.bytes = static_cast<std::size_t>(plane.samples * sample_bytes)};
    chunk.values = cache_.allocate(chunk.bytes);
    // What overhangs the picture is cleared, since it may reach a disk.
    if (part.width < piece_.size[0] || part.height < piece_.size[1]) std::memset(chunk.values.get(), 0, chunk.bytes);
    for (std::int64_t sample = 0; sample < plane.samples; ++sample) {
        part.samples.push_back(chunk.values.get() + sample * sample_bytes);
    }
    make_decoder_()->decode(set_, plane, part);
    return chunk;
}

Chunk PlaneVolume::decode_for_cache(std::int64_t key) const {
    Chunk decoded = decode(key);
    const bool again =
        decoded_lately_.at(static_cast<std::size_t>(key) % decoded_lately_.size()).exchange(key + 1) == key + 1;
    if (again && outgrows_cache_) spooling_ = true;
    return decoded;
}

PieceSpool& PlaneVolume::spool() const {
    const std::scoped_lock lock(spool_mutex_);
    if (spool_) return *spool_;
    constexpr std::uint64_t ample_bytes = std::uint64_t{32} << 30U;
    const std::int64_t pieces = std::ssize(set_.planes) * across_ * down_;
    const std::int64_t two_layers = 2 * brick_side * (pieces / set_.info.frames / set_.info.size[2]);
    const auto ample =
        static_cast<std::int64_t>(std::min(ScratchFile::room() / 4, ample_bytes) / checked_byte_count(piece_));
    VolumeInfo slots = piece_;
    slots.size[2] = std::min({std::max(two_layers, ample), pieces, most_voxels_per_axis});
    spool_ = std::make_unique<PieceSpool>(slots, [this](std::int64_t key) { return decode(key); });
    return *spool_;
}

void PlaneVolume::copy_rows(const std::byte* from, std::int64_t pitch, const Overlap& overlap,
                            const VoxelRegion& region, std::byte* out) const {
    const Extent& size = overlap.in_piece.size;
    for (std::int64_t y = 0; y < size[1]; ++y) {
        std::memcpy(out + overlap.in_region + y * region.size[0] * value_bytes_, from + y * pitch * value_bytes_,
                    static_cast<std::size_t>(size[0] * value_bytes_));
    }
}

void PlaneVolume::read_raw(const VoxelRegion& region, std::byte* out) const {
    const std::int64_t row_bytes = region.size[0] * value_bytes_;
    const auto read_slices = [&](const tbb::blocked_range<std::int64_t>& slices) {
        const std::unique_ptr<PlaneDecoder> decoder = make_decoder_();
        for (std::int64_t z = slices.begin(); z != slices.end(); ++z) {
            const Plane& plane = plane_at(region.first[2] + z, region);
            PlanePart part{region.first[0], region.first[1], region.size[0], region.size[1], row_bytes};
            part.samples.resize(static_cast<std::size_t>(plane.samples));
            part.samples[static_cast<std::size_t>(region.channel - plane.channel)] =
                out + z * region.size[1] * row_bytes;
            decoder->decode(set_, plane, part);
        }
    };
    constexpr std::size_t slices_for_a_thread = 16;
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, region.size[2], slices_for_a_thread), read_slices);
}

void PlaneVolume::read_spooled(const VoxelRegion& region, std::byte* out) const {
    PieceSpool& pieces = spool();
    const auto read_piece = [&](std::int64_t key, bool wait) {
        const Overlap overlap = overlap_of(key, region);
        const auto bytes = static_cast<std::size_t>(voxel_count(overlap.in_piece.size) * value_bytes_);
        if (overlap.in_piece.size[0] == region.size[0]) {
            return pieces.read(key, overlap.in_piece, {out + overlap.in_region, bytes}, wait);
        }
        const auto rows = std::make_unique_for_overwrite<std::byte[]>(bytes);
        if (!pieces.read(key, overlap.in_piece, {rows.get(), bytes}, wait)) return false;
        copy_rows(rows.get(), overlap.in_piece.size[0], overlap, region, out);
        return true;
    };
    // Threads want the same pieces in the same order, so each passes over those that another is decoding.
    std::vector<std::int64_t> keys = keys_in(region);
    tbb::parallel_for(std::size_t{0}, keys.size(), [&](std::size_t i) {
        if (read_piece(keys[i], false)) keys[i] = -1;
    });
    for (const std::int64_t key : keys) {
        if (key >= 0) read_piece(key, true);
    }
}

void PlaneVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (voxel_count(region.size) == 0) return;
    // A pass over whole slices needs no piece twice, and so no disk, unless the cache proves too small even for that.
    const bool whole_slices = region.size[0] == set_.info.size[0] && region.size[1] == set_.info.size[1];
    if (outgrows_cache_ && region.size[2] > 1 && !whole_slices) spooling_ = true;
    if (raw_ || spooling_) {
        // Isolated, or a waiting thread could start on the caller's next region while its buffer is in use.
        return tbb::this_task_arena::isolate(
            [&] { raw_ ? read_raw(region, out.data()) : read_spooled(region, out.data()); });
    }
    cache_.visit(keys_in(region), [&](std::int64_t key, const Chunk& chunk) {
        const Overlap overlap = overlap_of(key, region);
        const VoxelRegion& part = overlap.in_piece;
        const std::int64_t first = (part.channel * piece_.size[1] + part.first[1]) * piece_.size[0] + part.first[0];
        copy_rows(chunk.values.get() + first * value_bytes_, piece_.size[0], overlap, region, out.data());
    });
}

}  // namespace raylume
