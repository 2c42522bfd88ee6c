#pragma once
#include "render/device.h"
#include "render/opencl/grid.h"

namespace raylume::opencl {

/// What a volume and a pool have alike: texels, and the transfer tables that they are seen through.
class LayerTexture {
public:
    LayerTexture(const Context& context, TexelFormat format, const Extent& size, std::string_view what);

    /// Queues a copy of tightly packed texels, which must stay until the event. Any thread may call this.
    [[nodiscard]] cl::Event write(const std::byte* texels, const Extent& first, const Extent& size) const;

    void upload_tables(const TransferTables& tables);

    /// Passes what LAYER_PARAMETERS in prelude.cl declares.
    void pass(Kernel& kernel, const cl::Buffer& guide) const;

    /// As it is on the device.
    [[nodiscard]] TexelFormat format() const { return format_; }
    [[nodiscard]] const Grid& voxels() const { return voxels_; }
    [[nodiscard]] std::uint64_t bytes() const { return voxels_.bytes() + transfer_.bytes() + tables_.bytes(); }

private:
    const Context& context_;
    bool widens_;
    TexelFormat format_;
    Grid voxels_;
    ReusedBuffer transfer_;
    std::size_t transfer_entries_ = 0;
    ReusedBuffer tables_;
};

}  // namespace raylume::opencl
