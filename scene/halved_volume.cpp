#include "scene/halved_volume.h"

#include <algorithm>
#include <utility>

#include "scene/halved_rows.h"
#include "scene/level_sizes.h"
#include "scene/point_samples.h"

namespace raylume {
namespace {

constexpr std::size_t most_held_bytes = std::size_t{2} << 20U;
constexpr std::int64_t long_row_favour = 128;  ///< Files that are read in place are slow to give short rows.
constexpr std::int64_t fewest_voxels_to_cut = 1 << 14;
constexpr std::int64_t most_points_at_once = 1 << 15;
/// A level is quick enough to compute if a brick of it, border included, stands for no more voxels than this.
constexpr std::int64_t most_quick_voxels = 1 << 24;
constexpr std::int64_t usual_brick_side = 74;

}  // namespace

HalvedVolume::HalvedVolume(const std::shared_ptr<const VoxelSource>& finer, const Extent& size)
    : HalvedVolume(finer, size, finer->info().kind) {}

HalvedVolume::HalvedVolume(std::shared_ptr<const VoxelSource> finer, const Extent& size, VolumeKind kind)
    : finer_(std::move(finer)), base_(finer_.get()), info_(finer_->info()) {
    if (const auto* computed = dynamic_cast<const HalvedVolume*>(base_)) base_ = computed->base_;
    info_.index_to_world *= coarse_to_fine(size, info_.size);
    info_.size = size;
    info_.kind = kind;
}

void HalvedVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    compute(region, {region, size_of(info_.type), out.data()}, Way::exactly);
}

std::optional<StoredBounds> HalvedVolume::known_bounds(const VoxelRegion& region) const {
    return finer_->known_bounds(covered_region(region, info_.size, finer_->info().size));
}

bool HalvedVolume::read_quickly(const VoxelRegion& region, std::span<std::byte> out) const {
    // The whole level goes one way, so that neighbouring reads agree.
    VoxelRegion brick;
    for (std::size_t axis = 0; axis < 3; ++axis) brick.size[axis] = std::min(info_.size[axis], usual_brick_side);
    const bool near = voxel_count(covered_region(brick, info_.size, base_->info().size).size) <= most_quick_voxels;
    return compute(region, {region, size_of(info_.type), out.data()}, near ? Way::quickly : Way::by_points);
}

bool HalvedVolume::compute(const VoxelRegion& part, const RegionBuffer& out, Way way) const {
    if (voxel_count(part.size) == 0) return true;
    if (const auto voxel = only_voxel(known_bounds(part), info_.type)) {
        out.fill(part, voxel->data());
        return true;
    }
    const VoxelRegion covered = covered_region(part, info_.size, finer_->info().size);
    const std::size_t bytes = static_cast<std::size_t>(voxel_count(covered.size)) * out.voxel_bytes;
    // Long rows are not worth reading if half of each is known.
    const auto is_known = [&](const VoxelRegion& half) {
        return only_voxel(known_bounds(half), info_.type).has_value();
    };
    const bool partly_known =
        voxel_count(part.size) > fewest_voxels_to_cut && std::ranges::any_of(halves_of(part), is_known);
    if (partly_known ||
        (way == Way::by_points ? voxel_count(part.size) > most_points_at_once : bytes > most_held_bytes)) {
        const auto [first, second] = partly_known ? halves_of(part) : halves_of(part, long_row_favour);
        const bool first_is_exact = compute(first, out, way);
        return compute(second, out, way) && first_is_exact;
    }
    if (way == Way::by_points) return take_points(*base_, info_.size, part, out);

    const auto finer = std::make_unique_for_overwrite<std::byte[]>(bytes);
    bool exact = true;
    if (way == Way::exactly) {
        finer_->read(covered, {finer.get(), bytes});
    } else {
        exact = finer_->read_quickly(covered, {finer.get(), bytes});
    }
    halve_rows(info_, finer_->info().size, finer.get(), part, out);
    return exact;
}

}  // namespace raylume
