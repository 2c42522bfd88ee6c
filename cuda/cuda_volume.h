#pragma once
#include "cuda/layer_texture.h"

namespace raylume::cuda {

class CudaVolume final : public DeviceVolume {
public:
    /// Works on `stream`, which must outlive it. The voxels pass through `staging`, if it is given.
    CudaVolume(Texels& texels, const rays::Frame& frame, int device, cudaStream_t stream, Staging* staging = nullptr);

    void classify(const rays::Frame& frame, const TransferTables& tables) override;
    bool cache_gradients(const rays::Frame& frame) override;
    void drop_gradients() override { texture_.drop_gradients(); }
    [[nodiscard]] std::uint64_t bytes() const override;

    void bind(int layer, Bindings& bindings) const;

private:
    void upload_voxels(Texels& texels, int device, Staging& pinned);
    void build_ranges(const rays::Frame& frame);
    [[nodiscard]] Bindings own_bindings() const;

    cudaStream_t stream_;
    bool float_voxels_;
    LayerTexture texture_;
    Buffer<std::byte> ranges_;
    Buffer<std::uint8_t> guide_;
    Buffer<std::uint8_t> spare_guide_;  ///< The passes read one and write the other.
};

}  // namespace raylume::cuda
