#include "render/gl/layer_texture.h"

#include <atomic>

#include "render/gl/voxel_texture.h"

namespace raylume::gl {
namespace {

std::atomic<std::uint64_t> newest_tables_version = 0;

}  // namespace

LayerTexture::LayerTexture(Workshop& workshop, TexelFormat format, const Extent& size)
    : context_(workshop.context), voxels_(make_voxel_texture(workshop.context, workshop.device, format, size)) {}

void LayerTexture::upload_tables(const TransferTables& tables) {
    const std::vector<std::uint64_t> pairs = half_float_pairs(tables);
    transfer_entries_ = static_cast<int>(tables.texture.size());
    const auto sums = std::as_bytes(std::span(tables.tables));
    const auto entries = std::as_bytes(std::span(pairs));
    if (table_bytes() != sums.size() + entries.size()) {
        tables_.emplace(context_, sums.size() + entries.size(), "allocating the transfer tables");
    }
    tables_->write(sums);
    tables_->write(entries, sums.size());
    tables_version_ = ++newest_tables_version;
}

LayerAccess LayerTexture::bind(int layer) const {
    voxels_.bind(VOXEL_UNIT + layer);
    if (layer == 0 && tables_) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, TABLE_STORE, tables_->name());
    return {.voxel_scale = 1.0F / glm::vec4(voxels_.size(), 1),
            .first_transfer_entry = static_cast<int>(table_bytes() / sizeof(glm::vec4)) - transfer_entries_,
            .last_transfer_entry = static_cast<float>(transfer_entries_ - 1)};
}

}  // namespace raylume::gl
