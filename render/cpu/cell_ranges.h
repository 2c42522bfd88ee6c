#pragma once
#include <bit>
#include <limits>
#include <vector>

#include "render/cpu/voxel_grid.h"
#include "render/frame.h"

namespace raylume::cpu {

// A texel's key is an integer that sorts as the texel does, with NaN first. Its type is one whose minimum every
// processor's vectors can take.

/// Turns the bits of a float into an integer of the same order, and back.
template <typename Key>
Key in_order(Key bits) {
    return static_cast<Key>(bits < 0 ? bits ^ std::numeric_limits<Key>::max() : bits);
}

inline std::uint8_t key_of(std::uint8_t texel) { return texel; }
inline std::uint8_t key_of(Rgba8 texel) { return texel[0]; }
inline std::int16_t key_of(std::uint16_t texel) { return static_cast<std::int16_t>(texel - 32768); }
// Texels sets every bit of a NaN, which sorts it below all numbers.
inline std::int16_t key_of(Half texel) { return in_order(std::bit_cast<std::int16_t>(texel)); }
inline std::int32_t key_of(float texel) { return in_order(std::bit_cast<std::int32_t>(texel)); }

template <typename Texel>
using KeyOf = decltype(key_of(Texel{}));

template <typename Texel>
float value_of(KeyOf<Texel> key) {
    if constexpr (full_scale<Texel> == 1) {
        const bool gap = key == std::numeric_limits<KeyOf<Texel>>::min();
        return gap ? -FAR_AWAY : static_cast<float>(std::bit_cast<Texel>(in_order(key)));
    } else {
        return static_cast<float>(key - std::numeric_limits<KeyOf<Texel>>::min()) / full_scale<Texel>;
    }
}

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
