#pragma once
#include <optional>

#include "render/device.h"
#include "render/gl/workshop.h"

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

    /// The tables and then the transfer function's entries, once classified.
    [[nodiscard]] const Buffer& tables() const { return *tables_; }

    /// Names the content of tables() among all volumes.
    [[nodiscard]] std::uint64_t tables_version() const { return tables_version_; }

private:
    void prepare_passes(const rays::Frame& frame) const;
    void build_ranges(const rays::Frame& frame, Format format);
    void upload_tables(const TransferTables& tables);
    void build_guide(const rays::Frame& frame);

    Workshop& workshop_;
    Texture voxels_;
    TexelArray ranges_;
    std::array<TexelArray, 2> guide_passes_;
    Texture guide_;
    int transfer_entries_ = 1;
    std::optional<Buffer> tables_;
    std::optional<Texture> gradients_;
    std::uint64_t tables_version_ = 0;
};

}  // namespace raylume::gl
