#pragma once
#include <optional>

#include "render/device.h"
#include "render/gl/workshop.h"

namespace raylume::gl {

/// What a volume and a pool have alike: texels, and the transfer tables that they are seen through.
/// For use inside Context::run().
class LayerTexture {
public:
    LayerTexture(Workshop& workshop, TexelFormat format, const Extent& size);

    void upload_tables(const TransferTables& tables);

    /// Binds the tables only for layer 0.
    [[nodiscard]] LayerAccess bind(int layer) const;

    [[nodiscard]] const Texture& voxels() const { return voxels_; }
    [[nodiscard]] std::uint64_t bytes() const { return voxels_.bytes() + table_bytes(); }

    /// The tables and then the transfer function's entries, once uploaded.
    [[nodiscard]] const Buffer& tables() const { return *tables_; }

    /// Names the content of tables() among all layers.
    [[nodiscard]] std::uint64_t tables_version() const { return tables_version_; }

private:
    [[nodiscard]] std::size_t table_bytes() const { return tables_ ? tables_->bytes() : 0; }

    Context& context_;
    Texture voxels_;
    int transfer_entries_ = 1;
    std::optional<Buffer> tables_;
    std::uint64_t tables_version_ = 0;
};

}  // namespace raylume::gl
