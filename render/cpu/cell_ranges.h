#pragma once
#include <vector>

#include "render/cpu/voxel_grid.h"
#include "render/frame.h"

namespace raylume::cpu {

/// What widened_range in render/rays/guide.h gives for each cell, kept as two keys.
class CellRanges {
public:
    CellRanges() = default;
    CellRanges(const VoxelGrid& voxels, const Extent& cells);

    [[nodiscard]] glm::vec2 at(std::int64_t cell) const {
        return visit_format(format_, [&]<typename Texel>(Texel) {
            const auto* keys = reinterpret_cast<const KeyOf<Texel>*>(keys_.get());
            return glm::vec2(value_of<Texel>(keys[cell]), value_of<Texel>(keys[count_ + cell]));
        });
    }

    /// Sets `codes[cell] = code_of(cell)` from `first` up to `end`. The code must depend on the cell's range alone:
    /// the same ranges come up again and again, and recent answers are reused.
    template <typename CodeOf>
    void map(int first, int end, std::uint8_t* codes, CodeOf code_of) const {
        visit_format(format_, [&]<typename Texel>(Texel) {
            using Key = KeyOf<Texel>;
            struct Answer {
                Key least = 1;  // No cell has this range.
                Key greatest = 0;
                std::uint8_t code = 0;
            };
            constexpr std::uint32_t side = 64;
            std::vector<Answer> recent(side * side);
            const auto* least = reinterpret_cast<const Key*>(keys_.get());
            const Key* greatest = least + count_;
            for (int cell = first; cell < end; ++cell) {
                Answer& answer = recent[static_cast<std::uint32_t>(least[cell]) % side * side +
                                        static_cast<std::uint32_t>(greatest[cell]) % side];
                if (answer.least != least[cell] || answer.greatest != greatest[cell]) {
                    answer = {least[cell], greatest[cell], code_of(cell)};
                }
                codes[cell] = answer.code;
            }
        });
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    TexelFormat format_{};
    std::int64_t count_ = 0;
    std::size_t bytes_ = 0;
    std::unique_ptr<std::byte[]> keys_;  ///< Every cell's least, then every cell's greatest.
};

}  // namespace raylume::cpu
