#include "scene/erasing/erased_volume.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "scene/large_volume.h"

namespace raylume {
namespace {

bool holds(VoxelType type, double stored) {
    return visit_type(type, [&]<typename Stored>(Stored) {
        if constexpr (std::is_integral_v<Stored>) {
            return std::abs(stored - std::round(stored)) < 1e-3 &&
                   std::round(stored) >= static_cast<double>(std::numeric_limits<Stored>::lowest()) &&
                   std::round(stored) <= std::min(static_cast<double>(std::numeric_limits<Stored>::max()), 0x1p62);
        } else {
            return !std::is_same_v<Stored, Half>;
        }
    });
}

template <typename Voxel>
Voxel rounded(double value) {
    return static_cast<Voxel>(std::is_integral_v<Voxel> ? std::floor(value + 0.5) : value);
}

/// Returns whether the voxels are exact.
template <typename Voxel>
bool read_as(const VoxelSource& source, const VoxelRegion& region, std::span<Voxel> out, bool quickly) {
    bool exact = true;
    const auto read = [&](std::span<std::byte> bytes) {
        if (quickly) {
            exact = source.read_quickly(region, bytes);
        } else {
            source.read(region, bytes);
        }
    };
    visit_type(source.info().type, [&]<typename Stored>(Stored) {
        if constexpr (std::is_same_v<Stored, Voxel>) {
            read(std::as_writable_bytes(out));
        } else if constexpr (std::is_floating_point_v<Voxel>) {
            const auto stored = std::make_unique_for_overwrite<Stored[]>(out.size());
            read(std::as_writable_bytes(std::span(stored.get(), out.size())));
            for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<Voxel>(stored[i]);
        }
    });
    return exact;
}

template <typename Voxel>
void fill(std::span<Voxel> voxels, std::span<const std::uint8_t> shares, double filling, bool blends) {
    const auto plain = rounded<Voxel>(filling);
    const auto fill_each = [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            if (blends && shares[i] != 0 && shares[i] != Shares::all) {
                const double share = shares[i] * (1.0 / Shares::all);
                voxels[i] = rounded<Voxel>(filling + (static_cast<double>(voxels[i]) - filling) * share);
            } else if (shares[i] <= Shares::all / 2) {
                voxels[i] = plain;
            }
        }
    };
    // Nearly every eight neighbours are all kept or all erased.
    std::uint64_t eight = 0;
    std::size_t i = 0;
    for (; i + sizeof eight <= voxels.size(); i += sizeof eight) {
        std::memcpy(&eight, &shares[i], sizeof eight);
        if (eight == 0) {
            std::fill_n(&voxels[i], sizeof eight, plain);
        } else if (~eight != 0) {
            fill_each(i, i + sizeof eight);
        }
    }
    fill_each(i, voxels.size());
}

}  // namespace

bool Filling::operator==(const Filling& other) const {
    return blends == other.blends && (value == other.value || (std::isnan(value) && std::isnan(other.value)));
}

ErasedVolume::ErasedVolume(std::shared_ptr<const VoxelSource> whole, Stencil stencil, const Filling& filling)
    : whole_(std::move(whole)),
      stencil_(std::move(stencil)),
      filling_(filling),
      info_(whole_->info()),
      stored_filling_((filling.value - info_.intercept) / info_.slope) {
    if (!holds(info_.type, stored_filling_)) {
        info_.type = size_of(info_.type) <= 2 ? VoxelType::float32 : VoxelType::float64;
    }
}

void ErasedVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (voxel_count(region.size) > 0) read_with(stencil_.shares({region.first, region.size}), region, out, false);
}

bool ErasedVolume::read_quickly(const VoxelRegion& region, std::span<std::byte> out) const {
    if (voxel_count(region.size) == 0) return true;
    bool exact = true;
    const Shares shares = stencil_.shares_quickly({region.first, region.size}, exact);
    return read_with(shares, region, out, true) && exact;
}

bool ErasedVolume::read_with(const Shares& shares, const VoxelRegion& region, std::span<std::byte> out,
                             bool quickly) const {
    bool exact = true;
    visit_type(info_.type, [&]<typename Voxel>(Voxel) {
        if constexpr (std::is_arithmetic_v<Voxel>) {
            const std::span voxels(reinterpret_cast<Voxel*>(out.data()), shares.values().size());
            if (!shares.all_erased()) exact = read_as(*whole_, region, voxels, quickly);
            fill(voxels, shares.values(), stored_filling_, filling_.blends);
        }
    });
    return exact;
}

std::shared_ptr<const VoxelSource> ErasedVolume::erased(Level& level,
                                                        const std::shared_ptr<const VoxelSource>& whole) const {
    if (!whole) return nullptr;
    std::call_once(level.made, [&] {
        level.erased = std::make_shared<const ErasedVolume>(
            whole, stencil_.for_level(index_to_index(whole->info(), whole_->info())), filling_);
    });
    return level.erased;
}

std::shared_ptr<const VoxelSource> ErasedVolume::coarser() const { return erased(coarser_, whole_->coarser()); }

std::shared_ptr<const VoxelSource> ErasedVolume::coarser_as_labels() const {
    const auto* source = dynamic_cast<const LevelsAsLabels*>(whole_.get());
    return source != nullptr ? erased(coarser_as_labels_, source->coarser_as_labels()) : nullptr;
}

std::optional<StoredBounds> ErasedVolume::known_bounds(const VoxelRegion& region) const {
    const Fate fate = stencil_.fate_of({region.first, region.size});
    constexpr long double infinity = std::numeric_limits<long double>::infinity();
    std::optional<StoredBounds> bounds =
        fate == Fate::erased ? StoredBounds{infinity, -infinity} : whole_->known_bounds(region);
    if (!bounds || fate == Fate::kept) return bounds;
    if (std::isnan(stored_filling_)) return StoredBounds{bounds->least, bounds->greatest, true};

    long double filling = is_integer(info_.type) ? std::floor(stored_filling_ + 0.5) : stored_filling_;
    if (info_.type == VoxelType::float32) filling = static_cast<float>(stored_filling_);
    if (bounds->least > bounds->greatest) return StoredBounds{filling, filling, fate != Fate::erased};
    return StoredBounds{std::min(bounds->least, filling), std::max(bounds->greatest, filling), bounds->has_gaps};
}

double ErasedVolume::share_built() const {
    const std::optional<LabelChoice>& mask = stencil_.erasure().mask;
    return std::min(whole_->share_built(), mask ? mask->voxels->share_built() : 1);
}

bool ErasedVolume::is_of(const VoxelSource& whole, const Erasure& erasure, const Filling& filling) const {
    return whole_.get() == &whole && filling_ == filling && stencil_.erasure() == erasure;
}

}  // namespace raylume
