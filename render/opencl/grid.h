#pragma once
#include "render/opencl/context.h"

namespace raylume::opencl {

struct GridFormat {
    cl_channel_order channels;
    cl_channel_type type;
    std::size_t bytes;

    [[nodiscard]] cl::ImageFormat image() const { return {channels, type}; }
};

/// In the order of TexelFormat.
inline constexpr std::array<GridFormat, 5> voxel_formats{{{CL_R, CL_UNORM_INT8, 1},
                                                          {CL_R, CL_UNORM_INT16, 2},
                                                          {CL_R, CL_HALF_FLOAT, 2},
                                                          {CL_R, CL_FLOAT, 4},
                                                          {CL_RGBA, CL_UNORM_INT8, 4}}};
/// Holds each component plus 128. NVIDIA's driver has no signed 8-bit format that it filters.
inline constexpr GridFormat gradient_format{CL_RGBA, CL_UNORM_INT8, 4};

inline const GridFormat& grid_format(TexelFormat format) { return voxel_formats.at(static_cast<std::size_t>(format)); }

inline Size3 to_size(const Extent& extent) {
    return {static_cast<std::size_t>(extent[0]), static_cast<std::size_t>(extent[1]),
            static_cast<std::size_t>(extent[2])};
}

/// Texels that kernels read: a 3D image, or on a device without those a buffer with x fastest.
class Grid {
public:
    Grid(const Context& context, const GridFormat& format, const Size3& size, std::string_view what);

    /// Queues a copy of tightly packed texels, which must stay until the event. Any thread may call this.
    [[nodiscard]] cl::Event write(const std::byte* texels, const Size3& first, const Size3& size) const;

    /// Queues a copy of whole slices from the start of a buffer. Only for an image.
    void copy_slices(const cl::Buffer& from, std::size_t first, std::size_t count) const;

    [[nodiscard]] const cl::Memory& memory() const;
    [[nodiscard]] const Size3& size() const { return size_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    void repeat_lone_slice(const Size3& first, const Size3& size) const;

    const Context& context_;
    std::size_t texel_bytes_;
    Size3 size_;
    std::uint64_t bytes_;
    cl::Image3D image_;
    cl::Buffer buffer_;
};

}  // namespace raylume::opencl
