#include "cuda/memory.h"

#include <algorithm>

namespace raylume::cuda {
namespace {

cudaExtent extent_of(const Extent& size) {
    return {static_cast<std::size_t>(size[0]), static_cast<std::size_t>(size[1]), static_cast<std::size_t>(size[2])};
}

cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

}  // namespace

Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return Stream(stream);
}

Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    return Event(event);
}

PinnedBytes allocate_pinned(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "pinning host memory");
    return PinnedBytes(static_cast<std::byte*>(memory));
}

Texture::Texture(cudaChannelFormatDesc format, const Extent& size, cudaTextureFilterMode filter, const char* action,
                 unsigned flags)
    : texel_bytes_(static_cast<std::size_t>(format.x + format.y + format.z + format.w) / 8),
      bytes_(static_cast<std::size_t>(size[0] * size[1] * std::max<std::int64_t>(size[2], 1)) * texel_bytes_) {
    cudaArray_t array = nullptr;
    check(cudaMalloc3DArray(&array, &format, extent_of(size), flags), action);
    array_.reset(array);

    cudaTextureDesc sampling{};
    std::ranges::fill(sampling.addressMode, cudaAddressModeClamp);
    sampling.filterMode = filter;
    const bool normalise = filter == cudaFilterModeLinear && format.f != cudaChannelFormatKindFloat;
    sampling.readMode = normalise ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    const cudaResourceDesc resource = resource_of(array);
    check(cudaCreateTextureObject(&sampler_, &resource, &sampling, nullptr), action);
}

Texture::~Texture() { cudaDestroyTextureObject(sampler_); }

void Texture::write(const void* texels, const Extent& first, const Extent& size, cudaStream_t stream) const {
    const cudaExtent extent = extent_of(size);
    const cudaExtent place = extent_of(first);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {const_cast<void*>(texels), extent.width * texel_bytes_, extent.width, extent.height};
    copy.dstArray = array();
    copy.dstPos = {place.width, place.height, place.depth};
    copy.extent = extent;
    copy.kind = cudaMemcpyDefault;
    check(cudaMemcpy3DAsync(&copy, stream), "copying into a texture");
}

Surface::Surface(const Texture& texture) {
    const cudaResourceDesc resource = resource_of(texture.array());
    check(cudaCreateSurfaceObject(&surface_, &resource), "opening a texture for writing");
}

}  // namespace raylume::cuda
