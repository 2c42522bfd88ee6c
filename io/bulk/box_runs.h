#pragma once
#include <array>
#include <cstdint>

#include "io/bulk/storage_order.h"

namespace raylume {

using BoxWalks = std::array<Walk, 3>;

/// How a box of `size` in an array with those strides is copied to one with x fastest. The walks are in the array's
/// order, fastest first; those that follow on from each other are joined, and those of one step come last.
BoxWalks walks_over(const Extent& size, const Extent& strides);

/// The values from the first of such a box to its last.
std::int64_t span_of(std::span<const Walk> walks);

/// Cuts a box of an array in a file into runs that are each worth one call to the system.
class BoxRuns {
public:
    struct Run {
        std::int64_t from = 0;  ///< In values, from the box's first.
        std::int64_t to = 0;
        std::int64_t length = 0;
        BoxWalks walks{};
    };

    BoxRuns(const BoxWalks& walks, std::int64_t value_bytes);

    [[nodiscard]] std::int64_t count() const { return voxel_count(runs_); }

    /// They ascend in the file.
    [[nodiscard]] Run operator[](std::int64_t number) const;

    /// Whether each run is wanted whole and as it lies, and so can be read straight to its place.
    [[nodiscard]] bool direct() const { return direct_; }

private:
    BoxWalks walks_;
    Extent steps_{1, 1, 1};  ///< Of each walk in one run.
    Extent runs_{};
    bool direct_ = false;
};

}  // namespace raylume
