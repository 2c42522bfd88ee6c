#pragma once
#include <optional>

#include "cuda/kernels.h"
#include "cuda/memory.h"
#include "render/device.h"

namespace raylume::cuda {

/// What a volume and a pool have alike: texels, their gradients, and the transfer tables that they are seen through.
class LayerTexture {
public:
    /// `flags` are those of cudaMalloc3DArray.
    LayerTexture(TexelFormat format, const Extent& size, const char* action, unsigned flags = cudaArrayDefault);

    void upload_tables(const TransferTables& tables, cudaStream_t stream);

    /// With any contents. False if there is no room.
    bool allocate_gradients();
    void drop_gradients() { gradients_.reset(); }

    [[nodiscard]] const Extent& size() const { return size_; }
    [[nodiscard]] const Texture& gradients() const { return gradients_.value(); }
    [[nodiscard]] const Texture& voxels() const { return voxels_; }
    [[nodiscard]] std::uint64_t bytes() const;

    /// Without a guide.
    void bind(int layer, Bindings& bindings) const;

private:
    Extent size_;
    Texture voxels_;
    std::optional<Texture> gradients_;
    std::optional<Texture> transfer_;
    Buffer<std::uint64_t> transfer_pairs_;
    std::size_t transfer_entries_ = 0;
    Buffer<glm::vec4> tables_;
};

}  // namespace raylume::cuda
