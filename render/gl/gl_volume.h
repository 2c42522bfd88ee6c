#pragma once
#include <optional>

#include "render/gl/layer_texture.h"

namespace raylume::gl {

/// The constructor and bind() are for use inside Context::run().
class GlVolume final : public DeviceVolume {
public:
    GlVolume(Workshop& workshop, Texels& texels, const rays::Frame& frame);

    void classify(const rays::Frame& frame, const TransferTables& tables) override;
    bool cache_gradients(const rays::Frame& frame) override;
    void drop_gradients() override { gradients_.reset(); }
    [[nodiscard]] std::uint64_t bytes() const override;

    /// Binds all that rays read of this layer; the tables only for layer 0.
    [[nodiscard]] LayerAccess bind(int layer) const;

    [[nodiscard]] const LayerTexture& texture() const { return texture_; }

private:
    void prepare_passes(const rays::Frame& frame) const;
    void build_ranges(const rays::Frame& frame, Format format);
    void build_guide(const rays::Frame& frame);

    Workshop& workshop_;
    LayerTexture texture_;
    TexelArray ranges_;
    std::array<TexelArray, 2> guide_passes_;
    Texture guide_;
    std::optional<Texture> gradients_;
};

}  // namespace raylume::gl
