#pragma once
#include <optional>

#include "cuda/kernels.h"
#include "cuda/memory.h"
#include "render/device.h"

namespace raylume::cuda {

/// What a volume and a pool have alike: texels, and the transfer tables that they are seen through.
class LayerTexture {
public:
    LayerTexture(TexelFormat format, const Extent& size, const char* action);

    void upload_tables(const TransferTables& tables, cudaStream_t stream);

    [[nodiscard]] const Texture& voxels() const { return voxels_; }
    [[nodiscard]] std::uint64_t bytes() const;

    /// Without a guide.
    [[nodiscard]] LayerView view() const;

private:
    Texture voxels_;
    std::optional<Texture> transfer_;
    Buffer<std::uint64_t> transfer_pairs_;
    std::size_t transfer_entries_ = 0;
    Buffer<glm::vec4> tables_;
};

inline std::uint64_t bytes_of(const std::optional<Texture>& texture) { return texture ? texture->bytes() : 0; }
inline cudaTextureObject_t sampler_of(const std::optional<Texture>& texture) {
    return texture ? texture->sampler() : 0;
}

}  // namespace raylume::cuda
