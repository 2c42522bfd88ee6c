#include "cuda/layer_texture.h"

namespace raylume::cuda {
namespace {

cudaChannelFormatDesc channel_format(TexelFormat format) {
    const int bits = 8 * static_cast<int>(size_of(format));
    if (format == TexelFormat::rgba8) return {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
    return {bits, 0, 0, 0, is_float(format) ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

std::uint64_t bytes_of(const std::optional<Texture>& texture) { return texture ? texture->bytes() : 0; }

cudaTextureObject_t sampler_of(const std::optional<Texture>& texture) { return texture ? texture->sampler() : 0; }

}  // namespace

LayerTexture::LayerTexture(TexelFormat format, const Extent& size, const char* action, unsigned flags)
    : size_(size), voxels_(channel_format(format), size, cudaFilterModeLinear, action, flags) {}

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

bool LayerTexture::allocate_gradients() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    // Some is left for frame buffers and the desktop.
    if (static_cast<std::size_t>(voxel_count(size_)) * sizeof(char4) > free / 4 * 3) return false;
    try {
        gradients_.emplace(cudaChannelFormatDesc{8, 8, 8, 8, cudaChannelFormatKindSigned}, size_, cudaFilterModeLinear,
                           "allocating the gradient cache", cudaArraySurfaceLoadStore);
    } catch (const OutOfDeviceMemory&) {
        return false;
    }
    return true;
}

std::uint64_t LayerTexture::bytes() const {
    return voxels_.bytes() + bytes_of(transfer_) + transfer_pairs_.bytes() + tables_.bytes() + bytes_of(gradients_);
}

void LayerTexture::bind(int layer, Bindings& bindings) const {
    if (layer == 0) bindings.gradients = sampler_of(gradients_);
    bindings.layers[layer] = {.voxels = voxels_.sampler(),
                              .transfer = sampler_of(transfer_),
                              .transfer_pairs = reinterpret_cast<const uint4*>(transfer_pairs_.get()),
                              .last_transfer_entry = static_cast<float>(transfer_entries_) - 1,
                              .tables = reinterpret_cast<const float4*>(tables_.get())};
}

}  // namespace raylume::cuda
