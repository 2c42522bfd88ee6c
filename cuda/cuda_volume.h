#pragma once
#include <optional>

#include "cuda/kernels.h"
#include "cuda/memory.h"
#include "render/device.h"

namespace raylume::cuda {

class CudaVolume final : public DeviceVolume {
public:
    /// Works on `stream`, which must outlive it. The voxels pass through `staging`, if it is given.
    CudaVolume(Texels& texels, const rays::Frame& frame, int device, cudaStream_t stream, Staging* staging = nullptr);

    void classify(const rays::Frame& frame, const TransferTables& tables) override;
    bool cache_gradients(const rays::Frame& frame) override;
    void drop_gradients() override { gradients_.reset(); }
    [[nodiscard]] std::uint64_t bytes() const override;

    void bind(int layer, Bindings& bindings) const;

private:
    void upload_voxels(Texels& texels, int device, Staging& pinned);
    void build_ranges(const rays::Frame& frame);
    void upload_tables(const TransferTables& tables);
    [[nodiscard]] Bindings own_bindings() const;

    cudaStream_t stream_;
    bool float_voxels_;
    Texture voxels_;
    Buffer<std::byte> ranges_;
    Buffer<std::uint8_t> guide_;
    Buffer<std::uint8_t> spare_guide_;  ///< The passes read one and write the other.
    std::optional<Texture> transfer_;
    Buffer<std::uint64_t> transfer_pairs_;
    std::size_t transfer_entries_ = 0;
    Buffer<glm::vec4> tables_;
    std::optional<Texture> gradients_;
};

}  // namespace raylume::cuda
