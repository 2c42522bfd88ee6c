#pragma once
#include "render/opencl/grid.h"
#include "render/opencl/ray_programs.h"

namespace raylume::opencl {

class OpenClVolume final : public DeviceVolume {
public:
    OpenClVolume(const Context& context, RayPrograms& programs, Texels& texels, const rays::Frame& frame);

    void classify(const rays::Frame& frame, const TransferTables& tables) override;
    bool cache_gradients(const rays::Frame& frame) override;
    void drop_gradients() override { gradients_.reset(); }
    [[nodiscard]] std::uint64_t bytes() const override;

    /// Passes what LAYER_PARAMETERS in prelude.cl declares.
    void pass_layer(Kernel& kernel) const;
    void pass_gradients(Kernel& kernel) const { kernel.pass(gradients_.value().memory()); }

private:
    void upload_voxels(Texels& texels);
    void upload_tables(const TransferTables& tables);
    void upload_frame(const rays::Frame& frame);
    void build_ranges();
    void pack_gradients();

    /// A kernel with its PASS_PARAMETERS given.
    Kernel& begin_pass(Variant::Kernels kernels, const char* name, const cl::Buffer& ranges);

    [[nodiscard]] std::size_t cells() const { return guide_.size()[0] * guide_.size()[1] * guide_.size()[2]; }
    [[nodiscard]] std::size_t range_bytes() const;

    const Context& context_;
    RayPrograms& programs_;
    TexelFormat format_;
    Grid voxels_;
    Grid guide_;
    std::optional<Grid> gradients_;
    cl::Buffer ranges_;
    std::array<cl::Buffer, 2> guide_passes_;
    cl::Image2D transfer_image_;
    std::size_t transfer_image_entries_ = 0;
    ReusedBuffer transfer_buffer_;
    ReusedBuffer tables_;
    ReusedBuffer frame_;
};

}  // namespace raylume::opencl
