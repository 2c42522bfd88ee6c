#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "scene/corners.h"
#include "scene/volume.h"

namespace raylume {

/// A box of a grid's voxels.
struct VoxelBlock {
    Extent first{};
    Extent size{};

    /// Of the voxel centres, as indices.
    [[nodiscard]] glm::dvec3 low() const { return {first[0], first[1], first[2]}; }
    [[nodiscard]] glm::dvec3 high() const { return low() + glm::dvec3(size[0], size[1], size[2]) - 1.0; }

    [[nodiscard]] std::array<glm::dvec3, 8> corners(const glm::dmat4& from_index) const {
        return corners_of({low(), high()}, from_index);
    }

    /// Cut across the side that is longest when each is multiplied by its weight. It must have two voxels or more.
    [[nodiscard]] std::array<VoxelBlock, 2> halves(const glm::dvec3& weights) const {
        const glm::dvec3 weighed = (high() - low()) * weights;
        const std::array lengths{weighed.x, weighed.y, weighed.z};
        std::size_t axis = 2;
        for (const std::size_t other : {1U, 0U}) {
            if (size[other] > 1 && (size[axis] == 1 || lengths[other] > lengths[axis])) axis = other;
        }
        std::array parts{*this, *this};
        parts[0].size[axis] /= 2;
        parts[1].size[axis] -= parts[0].size[axis];
        parts[1].first[axis] += parts[0].size[axis];
        return parts;
    }
};

/// How much is left of each voxel of a block, from 0 to `all`. Those in between make a cut's edge smooth.
class Shares {
public:
    static constexpr std::uint8_t all = 255;

    explicit Shares(const VoxelBlock& block)
        : block_(block), shares_(static_cast<std::size_t>(voxel_count(block.size)), all) {}

    [[nodiscard]] const VoxelBlock& block() const { return block_; }
    /// With x fastest.
    [[nodiscard]] std::span<std::uint8_t> values() { return shares_; }
    [[nodiscard]] std::span<const std::uint8_t> values() const { return shares_; }

    [[nodiscard]] bool all_erased() const {
        return shares_.front() == 0 && std::equal(shares_.begin() + 1, shares_.end(), shares_.begin());
    }

    void erase(const VoxelBlock& part) {
        for_rows(part, [&](std::uint8_t* row, std::int64_t, std::int64_t) {
            std::fill_n(row, part.size[0], std::uint8_t{0});
        });
    }

    /// Leaves no more of each voxel than `share_at(index)`, which counts as 0 below 0 and as 1 above 1.
    template <typename ShareAt>
    void limit(const VoxelBlock& part, const ShareAt& share_at) {
        for_rows(part, [&](std::uint8_t* row, std::int64_t y, std::int64_t z) {
            for (std::int64_t x = 0; x < part.size[0]; ++x) {
                if (row[x] == 0) continue;
                const double level = share_at(glm::dvec3(part.first[0] + x, y, z)) * (all + 1);
                if (level < row[x]) row[x] = static_cast<std::uint8_t>(std::max(level, 0.0));
            }
        });
    }

private:
    template <typename Work>
    void for_rows(const VoxelBlock& part, const Work& work) {
        for (std::int64_t z = part.first[2]; z < part.first[2] + part.size[2]; ++z) {
            for (std::int64_t y = part.first[1]; y < part.first[1] + part.size[1]; ++y) {
                const std::int64_t row = (z - block_.first[2]) * block_.size[1] + y - block_.first[1];
                work(shares_.data() + row * block_.size[0] + (part.first[0] - block_.first[0]), y, z);
            }
        }
    }

    VoxelBlock block_;
    std::vector<std::uint8_t> shares_;
};

/// How many voxels the edge of a cut takes to go from nothing to all.
inline constexpr double cut_edge_voxels = 2;

}  // namespace raylume
