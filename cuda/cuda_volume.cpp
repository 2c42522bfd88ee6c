#include "cuda/cuda_volume.h"

#include <utility>

namespace raylume::cuda {

CudaVolume::CudaVolume(Texels& texels, const rays::Frame& frame, int device, cudaStream_t stream, Staging* staging)
    : stream_(stream),
      float_voxels_(is_float(texels.format())),
      texture_(texels.format(), texels.size(), "allocating the volume") {
    Staging own;
    upload_voxels(texels, device, staging != nullptr ? *staging : own);
    build_ranges(frame);
    guide_.reserve(cell_count(frame.layers[0]), "allocating the guide");
    spare_guide_.reserve(cell_count(frame.layers[0]), "allocating the guide");
}

/// Each worker reads into its own pinned buffer and waits for that copy alone, so reading and copying overlap.
void CudaVolume::upload_voxels(Texels& texels, int device, Staging& pinned) {
    std::byte* const staging = pinned.reserve(texels.workers() * texels.slab_bytes());
    std::vector<Event> copied(texels.workers());
    for (Event& event : copied) event = make_event();
    const auto buffer_of = [&](std::size_t worker) { return staging + worker * texels.slab_bytes(); };
    texels.stream([&](std::size_t worker, const VoxelRegion&) { return buffer_of(worker); },
                  [&](std::size_t worker, const VoxelRegion& slab) {
                      check(cudaSetDevice(device), "selecting the device");
                      texture_.voxels().write(buffer_of(worker), slab.first, slab.size, stream_);
                      check(cudaEventRecord(copied[worker].get(), stream_), "uploading the volume");
                      check(cudaEventSynchronize(copied[worker].get()), "uploading the volume");
                  });
}

void CudaVolume::build_ranges(const rays::Frame& frame) {
    const std::size_t bytes = cell_count(frame.layers[0]) * (float_voxels_ ? sizeof(float2) : sizeof(ushort2));
    Buffer<std::byte> narrow;
    narrow.reserve(bytes, "allocating the cells' ranges");
    ranges_.reserve(bytes, "allocating the cells' ranges");
    Bindings bindings = own_bindings();
    const RangeView wide = std::exchange(bindings.ranges, {narrow.get(), float_voxels_});
    launch_cell_ranges(frame, bindings, bindings.ranges, stream_);
    launch_widen_ranges(frame, bindings, wide, stream_);
    check(cudaStreamSynchronize(stream_), "measuring the cells");
}

void CudaVolume::classify(const rays::Frame& frame, const TransferTables& tables) {
    texture_.upload_tables(tables, stream_);
    launch_classify(frame, own_bindings(), guide_.get(), stream_);
    for (int axis = 0; axis < 3 && has_empty_space(frame.mode); ++axis) {
        launch_spread(frame, own_bindings(), axis, spare_guide_.get(), stream_);
        std::swap(guide_, spare_guide_);
    }
}

bool CudaVolume::cache_gradients(const rays::Frame& frame) {
    if (!texture_.allocate_gradients()) return false;
    const Surface surface(texture_.gradients());
    launch_pack_gradients(frame, own_bindings(), surface.get(), stream_);
    check(cudaStreamSynchronize(stream_), "caching gradients");
    return true;
}

std::uint64_t CudaVolume::bytes() const {
    return texture_.bytes() + ranges_.bytes() + guide_.bytes() + spare_guide_.bytes();
}

void CudaVolume::bind(int layer, Bindings& bindings) const {
    texture_.bind(layer, bindings);
    bindings.layers[layer].guide = guide_.get();
}

Bindings CudaVolume::own_bindings() const {
    Bindings bindings;
    bind(0, bindings);
    bindings.ranges = {ranges_.get(), float_voxels_};
    return bindings;
}

}  // namespace raylume::cuda
