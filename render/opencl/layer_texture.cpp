#include "render/opencl/layer_texture.h"

#include <glm/gtc/packing.hpp>

namespace raylume::opencl {
namespace {

/// PoCL lists images of one half float, but reads a constant from them.
bool must_widen(const Context& context, TexelFormat format) {
    return format == TexelFormat::float16 && context.uses_images() &&
           context.info().platform == "Portable Computing Language";
}

/// As transfer_at() in prelude.cl reads them.
std::vector<std::uint64_t> transfer_pairs(const std::vector<glm::vec4>& entries) {
    std::vector<std::uint64_t> halves;
    halves.reserve(2 * (entries.size() + 1));
    for (std::size_t i = 0; i <= entries.size(); ++i) {
        const std::uint64_t from = glm::packHalf4x16(entries[i == 0 ? 0 : i - 1]);
        halves.push_back(from);
        halves.push_back(glm::packHalf4x16(entries[std::min(i, entries.size() - 1)] - glm::unpackHalf4x16(from)));
    }
    return halves;
}

}  // namespace

LayerTexture::LayerTexture(const Context& context, TexelFormat format, const Extent& size, std::string_view what)
    : context_(context),
      widens_(must_widen(context, format)),
      format_(widens_ ? TexelFormat::float32 : format),
      voxels_(context, grid_format(format_), to_size(size), what) {
    upload_tables({.texture = {glm::vec4(0)}});  // Kernels take them from the first pass on.
}

cl::Event LayerTexture::write(const std::byte* texels, const Extent& first, const Extent& size) const {
    if (!widens_) return voxels_.write(texels, to_size(first), to_size(size));
    const auto* halves = reinterpret_cast<const Half*>(texels);
    const std::vector<float> widened(halves, halves + voxel_count(size));
    cl::Event written =
        voxels_.write(reinterpret_cast<const std::byte*>(widened.data()), to_size(first), to_size(size));
    wait_for(written);
    return written;
}

void LayerTexture::upload_tables(const TransferTables& tables) {
    tables_.assign(context_, std::as_bytes(std::span(tables.tables)), "the transfer tables");
    transfer_entries_ = tables.texture.size();
    transfer_.assign(context_, std::as_bytes(std::span<const std::uint64_t>(transfer_pairs(tables.texture))),
                     "the transfer function");
}

void LayerTexture::pass(Kernel& kernel, const cl::Buffer& guide) const {
    kernel.pass(voxels_.memory(), guide, tables_.get(), transfer_.get(), static_cast<cl_float>(transfer_entries_),
                static_cast<cl_int>(format_));
}

}  // namespace raylume::opencl
