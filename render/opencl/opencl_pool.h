#pragma once
#include <optional>

#include "render/opencl/layer_texture.h"

namespace raylume::opencl {

class OpenClPool final : public DevicePool {
public:
    OpenClPool(const Context& context, TexelFormat format, const Extent& size);

    void write(std::span<const PoolWrite> boxes) override;
    void classify(const rays::Frame& /*frame*/, const TransferTables& tables) override {
        attempt("uploading the transfer function", [&] { texture_.upload_tables(tables); });
    }
    [[nodiscard]] std::uint64_t bytes() const override { return texture_.bytes(); }

    void pass_layer(Kernel& kernel) const { texture_.pass(kernel, size_.get()); }

private:
    const Context& context_;
    LayerTexture texture_;
    ReusedBuffer size_;  ///< In place of a guide: see buffers.cl.
    std::optional<PinnedMemory> staging_;
    std::size_t staging_bytes_ = 0;
};

}  // namespace raylume::opencl
