#include "cuda/cuda_pool.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>

#include "cuda/cuda_store.h"
#include "render/pool_batches.h"

namespace raylume::cuda {

/// One half of the pinned memory is filled while the other is sent.
void CudaPool::write(std::span<const PoolWrite> boxes) {
    constexpr const char* action = "uploading bricks";
    const std::vector<PoolBatch> batches = in_batches(boxes);
    if (batches.empty()) return;
    const std::size_t half = std::bit_ceil(std::ranges::max(batches, {}, &PoolBatch::bytes).bytes);
    std::byte* const pinned = staging_.reserve(2 * half);
    for (std::size_t i = 0; i < batches.size(); ++i) {
        const std::span<const PoolWrite> batch = batches[i].boxes;
        std::vector<std::byte*> places{pinned + i % 2 * half};
        for (const PoolWrite& box : batch) places.push_back(places.back() + box.texels.size());
        check(cudaEventSynchronize(sent_.at(i % 2).get()), action);
        // Isolated, so that this thread takes up no slow reading while it waits.
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, batch.size(),
                              [&](std::size_t j) { std::ranges::copy(batch[j].texels, places[j]); });
        });
        for (std::size_t j = 0; j < batch.size(); ++j) {
            texture_.voxels().write(places[j], batch[j].first, batch[j].size, stream_);
        }
        check(cudaEventRecord(sent_.at(i % 2).get(), stream_), action);
    }
    check(cudaStreamSynchronize(stream_), action);
}

void CudaPool::pack_gradients(const rays::Frame& frame, const DeviceStore& pages, std::span<const PoolSlot> slots,
                              const Extent& slot_size, const Extent& border) {
    static_assert(sizeof(PoolSlot) == sizeof(int4));
    constexpr const char* action = "caching gradients";
    constexpr std::size_t slots_in_launch = 1024;  // A grid has at most 65535 blocks along z.
    const auto narrowed = [](const Extent& extent) {
        return int3{static_cast<int>(extent[0]), static_cast<int>(extent[1]), static_cast<int>(extent[2])};
    };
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
