#pragma once
#include <memory>

#include "render/device.h"

namespace raylume::cpu {

/// A layer's texels in host memory, x fastest. Each row repeats its end voxels `apron` times, so that neighbours along
/// x are read together without a test for the edge.
class VoxelGrid {
public:
    static constexpr int apron = 2;

    explicit VoxelGrid(Texels& source);

    /// With any contents.
    VoxelGrid(TexelFormat format, const Extent& size);

    void write(const PoolWrite& box) const;

    [[nodiscard]] TexelFormat format() const { return format_; }
    [[nodiscard]] const Extent& size() const { return size_; }
    [[nodiscard]] const glm::vec3& far_corner() const { return far_corner_; }

    /// In bytes.
    [[nodiscard]] std::int64_t row_pitch() const { return row_pitch_; }
    [[nodiscard]] std::int64_t slice_pitch() const { return slice_pitch_; }
    [[nodiscard]] std::int64_t bytes() const { return slice_pitch_ * size_[2]; }

    /// The voxel at x = 0. Four bytes may be read at any texel of the row and its aprons.
    template <typename Texel>
    [[nodiscard]] const Texel* row(std::int64_t y, std::int64_t z) const {
        return reinterpret_cast<const Texel*>(place_of(y, z));
    }

private:
    struct Free {
        void operator()(std::byte* bytes) const;
    };

    [[nodiscard]] std::byte* place_of(std::int64_t y, std::int64_t z) const {
        return first_ + z * slice_pitch_ + y * row_pitch_;
    }
    void spread_rows(const VoxelRegion& slab) const;

    TexelFormat format_;
    Extent size_;
    glm::vec3 far_corner_;
    std::int64_t texel_bytes_;
    std::int64_t row_pitch_;
    std::int64_t slice_pitch_;
    std::unique_ptr<std::byte, Free> memory_;
    std::byte* first_;
};

using Rgba8 = std::array<std::uint8_t, 4>;

/// Calls `visitor` with a zero of the type that stores such texels.
template <typename Visitor>
decltype(auto) visit_format(TexelFormat format, Visitor&& visitor) {
    switch (format) {
        case TexelFormat::unorm8:
            return visitor(std::uint8_t{});
        case TexelFormat::unorm16:
            return visitor(std::uint16_t{});
        case TexelFormat::float16:
            return visitor(Half{});
        case TexelFormat::float32:
            return visitor(float{});
        case TexelFormat::rgba8:
            break;
    }
    return visitor(Rgba8{});
}

/// A fetch returns a texel's stored number over this.
template <typename Texel>
inline constexpr float full_scale = std::is_same_v<Texel, std::uint16_t>                          ? 65535
                                    : std::is_same_v<Texel, Half> || std::is_same_v<Texel, float> ? 1
                                                                                                  : 255;

template <typename Texel>
float stored_number(Texel texel) {
    return static_cast<float>(texel);
}
inline float stored_number(Rgba8 texel) { return texel[0]; }

}  // namespace raylume::cpu
