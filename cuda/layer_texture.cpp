#include "cuda/layer_texture.h"

namespace raylume::cuda {
namespace {

cudaChannelFormatDesc channel_format(TexelFormat format) {
    const int bits = 8 * static_cast<int>(size_of(format));
    if (format == TexelFormat::rgba8) return {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
    return {bits, 0, 0, 0, is_float(format) ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

}  // namespace

LayerTexture::LayerTexture(TexelFormat format, const Extent& size, const char* action)
    : voxels_(channel_format(format), size, cudaFilterModeLinear, action) {}

void LayerTexture::upload_tables(const TransferTables& tables, cudaStream_t stream) {
    transfer_entries_ = tables.texture.size();
    const std::vector<std::uint64_t> pairs = half_float_pairs(tables);
    std::vector<std::uint64_t> texels(transfer_entries_);
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = pairs[2 * i];
    if (bytes_of(transfer_) != texels.size() * sizeof texels[0]) {
        transfer_.emplace(cudaChannelFormatDesc{16, 16, 16, 16, cudaChannelFormatKindFloat},
                          Extent{std::ssize(texels), 1, 0}, cudaFilterModeLinear, "allocating the transfer texture");
    }
    transfer_->write(texels.data(), {}, {std::ssize(texels), 1, 1}, stream);
    transfer_pairs_.assign(pairs, stream, "uploading the transfer function");
    tables_.assign(tables.tables, stream, "uploading the transfer function");
}

std::uint64_t LayerTexture::bytes() const {
    return voxels_.bytes() + bytes_of(transfer_) + transfer_pairs_.bytes() + tables_.bytes();
}

LayerView LayerTexture::view() const {
    return {.voxels = voxels_.sampler(),
            .transfer = sampler_of(transfer_),
            .transfer_pairs = reinterpret_cast<const uint4*>(transfer_pairs_.get()),
            .last_transfer_entry = static_cast<float>(transfer_entries_) - 1,
            .tables = reinterpret_cast<const float4*>(tables_.get())};
}

}  // namespace raylume::cuda
