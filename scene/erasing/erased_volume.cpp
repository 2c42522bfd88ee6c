#include "scene/erasing/erased_volume.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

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

template <typename Voxel>
void read_as(const VoxelSource& source, const VoxelRegion& region, std::span<Voxel> out) {
    visit_type(source.info().type, [&]<typename Stored>(Stored) {
        if constexpr (std::is_same_v<Stored, Voxel>) {
            source.read(region, std::as_writable_bytes(out));
        } else if constexpr (std::is_floating_point_v<Voxel>) {
            const auto stored = std::make_unique_for_overwrite<Stored[]>(out.size());
            source.read(region, std::as_writable_bytes(std::span(stored.get(), out.size())));
            for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<Voxel>(stored[i]);
        }
    });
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
    if (voxel_count(region.size) == 0) return;
    const Shares shares = stencil_.shares({region.first, region.size});
    visit_type(info_.type, [&]<typename Voxel>(Voxel) {
        if constexpr (std::is_arithmetic_v<Voxel>) {
            const std::span voxels(reinterpret_cast<Voxel*>(out.data()), shares.values().size());
            read_as(*whole_, region, voxels);
            fill(voxels, shares.values(), stored_filling_, filling_.blends);
        }
    });
}

bool ErasedVolume::is_of(const VoxelSource& whole, const Erasure& erasure, const Filling& filling) const {
    return whole_.get() == &whole && filling_ == filling && stencil_.erasure() == erasure;
}

}  // namespace raylume
