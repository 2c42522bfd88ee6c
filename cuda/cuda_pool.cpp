#include "cuda/cuda_pool.h"

#include <algorithm>
#include <bit>

#include "cuda/cuda_store.h"
#include "cuda/write_box.h"
#include "render/pool_batches.h"

namespace raylume::cuda {
namespace {

int3 narrowed(const Extent& extent) {
    return {static_cast<int>(extent[0]), static_cast<int>(extent[1]), static_cast<int>(extent[2])};
}

}  // namespace

/// The device reads each box while the next is copied to pinned memory.
void CudaPool::write(std::span<const PoolWrite> boxes) {
    for (const PoolBatch& batch : in_batches(boxes)) {
        std::byte* place = staging_.reserve(std::bit_ceil(batch.bytes + batch.boxes.size() * box_alignment));
        for (const PoolWrite& box : batch.boxes) {
            std::ranges::copy(box.texels, place);
            const std::size_t texel_bytes = box.texels.size() / static_cast<std::size_t>(voxel_count(box.size));
            launch_write_box(place, texel_bytes, narrowed(box.first), narrowed(box.size), surface_.get(), stream_);
            place += (box.texels.size() + box_alignment - 1) / box_alignment * box_alignment;
        }
        check(cudaStreamSynchronize(stream_), "uploading bricks");
    }
}

void CudaPool::pack_gradients(const rays::Frame& frame, const DeviceStore& pages, std::span<const PoolSlot> slots,
                              const Extent& slot_size, const Extent& border) {
    static_assert(sizeof(PoolSlot) == sizeof(int4));
    constexpr const char* action = "caching gradients";
    constexpr std::size_t slots_in_launch = 1024;  // A grid has at most 65535 blocks along z.
    rays::Frame whole = frame;
    whole.layers[0].size = glm::vec4(texture_.size()[0], texture_.size()[1], texture_.size()[2], 0);
    Bindings bindings;
    bind(0, bindings);
    bindings.stores[STORE_PAGES] = static_cast<const CudaStore&>(pages).vectors();
    const Surface surface(texture_.gradients());
    slots_.assign(slots, stream_, action);
    for (std::size_t first = 0; first < slots.size(); first += slots_in_launch) {
        const SlotList list{reinterpret_cast<const int4*>(slots_.get() + first),
                            static_cast<int>(std::min(slots_in_launch, slots.size() - first)), narrowed(slot_size),
                            narrowed(border)};
        launch_pack_slot_gradients(whole, bindings, list, surface.get(), stream_);
    }
    check(cudaStreamSynchronize(stream_), action);
}

}  // namespace raylume::cuda
