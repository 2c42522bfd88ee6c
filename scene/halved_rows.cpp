#include "scene/halved_rows.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <limits>
#include <utility>
#include <vector>

namespace raylume {
namespace {

/// The finer voxels that one voxel covers along an axis: two, or parts of three where their number is odd.
struct Cover {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::array<double, 3> shares{};
};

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
    Commonest() { votes_[0] = {}; }  // Clearing all would take longer than the vote.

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

    std::array<Vote, 27> votes_;
    std::size_t count_ = 0;
};

/// Makes rows of voxels, each from the finer rows that it covers.
template <typename Voxel>
class RowMaker {
public:
    struct Row {
        const Voxel* voxels = nullptr;
        double share = 0;
    };
    using Rows = std::span<const Row>;

    RowMaker(std::span<const Cover> covers, std::int64_t finer_width)
        : covers_(covers),
          pairs_(std::ranges::all_of(covers, [](const Cover& x) { return x.count == 2 && x.shares[0] == 0.5; })),
          sums_(static_cast<std::size_t>(finer_width) + 2),
          mixed_(static_cast<std::size_t>(finer_width)),
          means_(covers.size()),
          made_(covers.size()) {}

    std::span<const Voxel> means(Rows rows) {
        if constexpr (sizeof(Voxel) == 8) {
            for (std::size_t i = 0; i < made_.size(); ++i) made_[i] = summarise<Mean>(rows, covers_[i]);
        } else {
            add_up(rows);
            if constexpr (std::is_integral_v<Voxel>) {
                // Adding this leaves no room for a fraction. Unlike rint(), it is vectorised on every processor.
                constexpr Sum whole = Sum{1.5} / std::numeric_limits<Sum>::epsilon();
                std::ranges::transform(means_, made_.begin(),
                                       [](Sum mean) { return static_cast<Voxel>(mean + whole - whole); });
            } else {
                for (std::size_t i = 0; i < made_.size(); ++i) {
                    made_[i] = std::isfinite(means_[i]) ? as_voxel(static_cast<Number>(means_[i]))
                                                        : summarise<Mean>(rows, covers_[i]);
                }
            }
        }
        return made_;
    }

    std::span<const Voxel> labels(Rows rows) {
        const Voxel* const first = rows[0].voxels;
        std::uint8_t* const mixed = mixed_.data();
        const std::size_t width = mixed_.size();
        std::fill_n(mixed, width, 0);
        for (const Row& row : rows.subspan(1)) {
            const Voxel* const other = row.voxels;
            for (std::size_t x = 0; x < width; ++x) mixed[x] |= differ(first[x], other[x]) ? 1U : 0U;
        }
        for (std::size_t i = 0; i < made_.size(); ++i) {
            const Cover& cover = covers_[i];
            bool alike = true;
            for (std::int64_t x = cover.first; x < cover.first + cover.count; ++x) {
                alike = alike && mixed[x] == 0 && !differ(first[x], first[cover.first]);
            }
            made_[i] = alike ? first[cover.first] : summarise<Commonest>(rows, cover);
        }
        return made_;
    }

private:
    static constexpr bool half = std::is_same_v<Voxel, Half>;
    using Number = std::conditional_t<half, float, Voxel>;
    /// So much wider than a voxel that rounding errors never change a constant.
    using Sum = std::conditional_t<sizeof(Voxel) <= 2, float, double>;

    static bool differ(Voxel a, Voxel b) { return static_cast<Number>(a) != static_cast<Number>(b); }

    static Voxel as_voxel(Number number) {
        if constexpr (half) {
            return Half{glm::packHalf1x16(number)};
        } else {
            return number;
        }
    }

    void add_up(Rows rows) {
        Sum* const sums = sums_.data();
        const std::size_t width = mixed_.size();
        std::fill_n(sums, width, Sum{0});
        for (const Row& row : rows) {
            const Voxel* const voxels = row.voxels;
            const auto share = static_cast<Sum>(row.share);
            for (std::size_t x = 0; x < width; ++x) sums[x] += share * static_cast<Sum>(voxels[x]);
        }
        Sum* const means = means_.data();
        const std::size_t count = means_.size();
        if (pairs_) {
            for (std::size_t i = 0; i < count; ++i) means[i] = (sums[2 * i] + sums[2 * i + 1]) * Sum{0.5};
            return;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const auto& [left, middle, right] = covers_[i].shares;
            const Sum* const from = sums + covers_[i].first;
            means[i] = static_cast<Sum>(left * from[0] + middle * from[1] + right * from[2]);
        }
    }

    template <template <typename> typename Summary>
    static Voxel summarise(Rows rows, const Cover& x) {
        Summary<Number> summary;
        for (const Row& row : rows) {
            for (std::int64_t i = 0; i < x.count; ++i) {
                summary.add(static_cast<Number>(row.voxels[x.first + i]),
                            row.share * x.shares[static_cast<std::size_t>(i)]);
            }
        }
        return as_voxel(summary.result());
    }

    std::span<const Cover> covers_;
    bool pairs_;
    std::vector<Sum> sums_;  ///< With two zeros at the end, for shares of nothing.
    std::vector<std::uint8_t> mixed_;
    std::vector<Sum> means_;
    std::vector<Voxel> made_;
};

}  // namespace

VoxelRegion covered_region(const VoxelRegion& region, const Extent& size, const Extent& finer_size) {
    VoxelRegion covered = region;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t end = region.first[axis] + region.size[axis];
        covered.first[axis] = region.first[axis] * finer_size[axis] / size[axis];
        covered.size[axis] = (end * finer_size[axis] + size[axis] - 1) / size[axis] - covered.first[axis];
    }
    return covered;
}

void halve_rows(const VolumeInfo& level, const Extent& finer_size, const std::byte* finer, const VoxelRegion& part,
                const RegionBuffer& out) {
    const VoxelRegion covered = covered_region(part, level.size, finer_size);
    std::array<std::vector<Cover>, 3> covers;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::int64_t i = 0; i < part.size[axis]; ++i) {
            covers[axis].push_back(cover_of(part.first[axis] + i, level.size[axis], finer_size[axis]));
            covers[axis].back().first -= covered.first[axis];
        }
    }
    visit_type(level.type, [&]<typename Voxel>(Voxel) {
        RowMaker<Voxel> maker(covers[0], covered.size[0]);
        Extent at = part.first;
        for (const Cover& z : covers[2]) {
            at[1] = part.first[1];
            for (const Cover& y : covers[1]) {
                std::array<typename RowMaker<Voxel>::Row, 9> rows;
                std::size_t count = 0;
                for (std::int64_t k = 0; k < z.count; ++k) {
                    for (std::int64_t j = 0; j < y.count; ++j) {
                        const std::int64_t row = (z.first + k) * covered.size[1] + y.first + j;
                        rows[count++] = {reinterpret_cast<const Voxel*>(finer) + row * covered.size[0],
                                         z.shares[static_cast<std::size_t>(k)] * y.shares[static_cast<std::size_t>(j)]};
                    }
                }
                const auto made = level.kind == VolumeKind::labels ? maker.labels({rows.data(), count})
                                                                   : maker.means({rows.data(), count});
                std::memcpy(out.at(at), made.data(), made.size_bytes());
                ++at[1];
            }
            ++at[2];
        }
    });
}

}  // namespace raylume
