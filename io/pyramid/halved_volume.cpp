#include "io/pyramid/halved_volume.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/packing.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "io/pyramid/levels.h"

namespace raylume {
namespace {

/// The finer voxels that one voxel covers along an axis: two, or parts of three where their number is odd.
struct Cover {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::array<double, 3> shares{};
};
using Covers = std::array<std::vector<Cover>, 3>;

Cover cover_of(std::int64_t index, std::int64_t coarse, std::int64_t fine) {
    // In these units a coarse voxel is `fine` long, and a fine one `coarse`.
    const std::int64_t start = index * fine;
    const std::int64_t end = start + fine;
    Cover cover{.first = start / coarse};
    for (std::int64_t at = cover.first * coarse; at < end; at += coarse) {
        const std::int64_t shared = std::min(end, at + coarse) - std::max(start, at);
        cover.shares.at(static_cast<std::size_t>(cover.count++)) =
            static_cast<double>(shared) / static_cast<double>(fine);
    }
    return cover;
}

template <typename Number>
class Mean {
public:
    void add(Number value, double share) {
        if constexpr (std::is_floating_point_v<Number>) {
            if (std::isnan(value)) return;
        }
        sum_ += static_cast<Real>(value) * share;
        shares_ += share;
        least_ = std::min(least_, value);
        greatest_ = std::max(greatest_, value);
    }

    [[nodiscard]] Number result() const {
        if (shares_ == 0) return Limits::quiet_NaN();
        const Real mean = sum_ / shares_;
        // Rounding must neither change a constant nor carry the mean out of the type's range.
        if (mean <= static_cast<Real>(least_)) return least_;
        if (mean >= static_cast<Real>(greatest_)) return greatest_;
        return static_cast<Number>(std::is_integral_v<Number> ? std::rint(mean) : mean);
    }

private:
    using Limits = std::numeric_limits<Number>;
    using Real = std::conditional_t<std::is_integral_v<Number> && sizeof(Number) == 8, long double, double>;

    Real sum_ = 0;
    Real shares_ = 0;
    Number least_ = Limits::has_infinity ? Limits::infinity() : Limits::max();
    Number greatest_ = Limits::has_infinity ? static_cast<Number>(-Limits::infinity()) : Limits::lowest();
};

template <typename Number>
class Commonest {
public:
    void add(Number value, double share) {
        std::size_t place = 0;
        while (place < count_ && votes_[place].label != value) ++place;
        if (place == count_) votes_[count_++] = {0, value};
        votes_[place].share += share;
    }

    [[nodiscard]] Number result() const {
        return std::ranges::max(std::span(votes_).first(count_), {},
                                [](const Vote& vote) { return std::pair(vote.share, vote.label); })
            .label;
    }

private:
    struct Vote {
        double share;
        Number label;
    };

    std::array<Vote, 27> votes_{};
    std::size_t count_ = 0;
};

template <typename Voxel, template <typename> typename Summary>
void reduce(const std::byte* finer, const Extent& finer_size, const Covers& covers, std::byte* out) {
    constexpr bool half = std::is_same_v<Voxel, Half>;
    using Number = std::conditional_t<half, float, Voxel>;
    const auto* const from = reinterpret_cast<const Voxel*>(finer);
    auto* to = reinterpret_cast<Voxel*>(out);
    for (const Cover& z : covers[2]) {
        for (const Cover& y : covers[1]) {
            std::array<std::pair<const Voxel*, double>, 9> rows{};
            std::size_t row_count = 0;
            for (std::int64_t k = 0; k < z.count; ++k) {
                for (std::int64_t j = 0; j < y.count; ++j) {
                    rows[row_count++] = {from + ((z.first + k) * finer_size[1] + y.first + j) * finer_size[0],
                                         z.shares[static_cast<std::size_t>(k)] * y.shares[static_cast<std::size_t>(j)]};
                }
            }
            for (const Cover& x : covers[0]) {
                Summary<Number> summary;
                for (const auto& [row, share] : std::span(rows).first(row_count)) {
                    for (std::int64_t i = 0; i < x.count; ++i) {
                        summary.add(static_cast<Number>(row[x.first + i]),
                                    share * x.shares[static_cast<std::size_t>(i)]);
                    }
                }
                if constexpr (half) {
                    *to++ = Half{glm::packHalf1x16(summary.result())};
                } else {
                    *to++ = summary.result();
                }
            }
        }
    }
}

}  // namespace

HalvedVolume::HalvedVolume(std::shared_ptr<const VoxelSource> finer, const Extent& size)
    : finer_(std::move(finer)), info_(finer_->info()) {
    info_.index_to_world *= coarse_to_fine(size, info_.size);
    info_.size = size;
}

void HalvedVolume::read(const VoxelRegion& region, std::span<std::byte> out) const {
    if (voxel_count(region.size) == 0) return;
    VoxelRegion covered = region;
    Covers covers;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::int64_t i = 0; i < region.size.at(axis); ++i) {
            Cover cover = cover_of(region.first.at(axis) + i, info_.size.at(axis), finer_->info().size.at(axis));
            if (i == 0) covered.first.at(axis) = cover.first;
            cover.first -= covered.first.at(axis);
            covered.size.at(axis) = cover.first + cover.count;
            covers.at(axis).push_back(cover);
        }
    }
    const std::size_t bytes = static_cast<std::size_t>(voxel_count(covered.size)) * size_of(info_.type);
    const auto finer = std::make_unique_for_overwrite<std::byte[]>(bytes);
    finer_->read(covered, {finer.get(), bytes});
    visit_type(info_.type, [&]<typename Voxel>(Voxel) {
        const auto how = info_.kind == VolumeKind::labels ? reduce<Voxel, Commonest> : reduce<Voxel, Mean>;
        how(finer.get(), covered.size, covers, out.data());
    });
}

}  // namespace raylume
