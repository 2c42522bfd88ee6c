#pragma once
#include <memory>

#include "render/device.h"
#include "render/texel_types.h"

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

using raylume::full_scale;
using raylume::Rgba8;
using raylume::stored_number;
using raylume::visit_format;

}  // namespace raylume::cpu
