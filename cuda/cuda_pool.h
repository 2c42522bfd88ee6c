#pragma once
#include "cuda/layer_texture.h"

namespace raylume::cuda {

class CudaPool final : public DevicePool {
public:
    /// Works on `stream` and writes through `staging`, which must both outlive it.
    CudaPool(TexelFormat format, const Extent& size, cudaStream_t stream, Staging& staging)
        : stream_(stream),
          staging_(staging),
          texture_(format, size, "allocating the pool of bricks", cudaArraySurfaceLoadStore) {}

    void write(std::span<const PoolWrite> boxes) override;
    void classify(const rays::Frame& /*frame*/, const TransferTables& tables) override {
        texture_.upload_tables(tables, stream_);
    }
    bool cache_gradients(const rays::Frame& /*frame*/) override { return texture_.allocate_gradients(); }
    void drop_gradients() override { texture_.drop_gradients(); }
    void pack_gradients(const rays::Frame& frame, const DeviceStore& pages, std::span<const PoolSlot> slots,
                        const Extent& slot_size, const Extent& border) override;
    [[nodiscard]] std::uint64_t bytes() const override { return texture_.bytes(); }

    void bind(int layer, Bindings& bindings) const { texture_.bind(layer, bindings); }

private:
    cudaStream_t stream_;
    Staging& staging_;
    LayerTexture texture_;
    Surface surface_{texture_.voxels()};
    Buffer<PoolSlot> slots_;
};

}  // namespace raylume::cuda
