#pragma once
#include "render/opencl/layer_texture.h"
#include "render/opencl/ray_programs.h"

namespace raylume::opencl {

class OpenClVolume final : public DeviceVolume {
public:
    OpenClVolume(const Context& context, RayPrograms& programs, Texels& texels, const rays::Frame& frame);

    void classify(const rays::Frame& frame, const TransferTables& tables) override;
    bool cache_gradients(const rays::Frame& frame) override;
    void drop_gradients() override { gradients_.reset(); }
    [[nodiscard]] std::uint64_t bytes() const override;

    void pass_layer(Kernel& kernel) const { texture_.pass(kernel, guide_); }
    void pass_gradients(Kernel& kernel) const { kernel.pass(gradients_.value().memory()); }

private:
    void upload_voxels(Texels& texels);
    void upload_frame(const rays::Frame& frame);
    void build_ranges();
    void pack_gradients();

    /// A kernel with its PASS_PARAMETERS given.
    Kernel& begin_pass(Variant::Kernels kernels, const char* name, const cl::Buffer& ranges);

    [[nodiscard]] std::size_t cells() const { return cells_[0] * cells_[1] * cells_[2]; }
    [[nodiscard]] std::size_t range_bytes() const;

    const Context& context_;
    RayPrograms& programs_;
    LayerTexture texture_;
    std::optional<Grid> gradients_;
    Size3 cells_;
    cl::Buffer ranges_;
    cl::Buffer guide_;
    cl::Buffer spare_guide_;  ///< The passes read one and write the other.
    ReusedBuffer frame_;
};

}  // namespace raylume::opencl
