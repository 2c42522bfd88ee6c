#pragma once
#include "render/gl/layer_texture.h"
#include "render/gl/voxel_texture.h"

namespace raylume::gl {

/// The constructor is for use inside Context::run().
class GlPool final : public DevicePool {
public:
    GlPool(Workshop& workshop, TexelFormat format, const Extent& size)
        : context_(workshop.context), format_(format), texture_(workshop, format, size) {}

    void write(std::span<const PoolWrite> boxes) override {
        context_.run([&] { write_boxes(context_, texture_.voxels(), format_, boxes); });
    }
    void classify(const rays::Frame& /*frame*/, const TransferTables& tables) override {
        context_.run([&] {
            texture_.upload_tables(tables);
            check("uploading the transfer function");
        });
    }
    [[nodiscard]] std::uint64_t bytes() const override { return texture_.bytes(); }

    [[nodiscard]] const LayerTexture& texture() const { return texture_; }

private:
    Context& context_;
    TexelFormat format_;
    LayerTexture texture_;
};

}  // namespace raylume::gl
