#include "cuda/cuda_pool.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>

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

}  // namespace raylume::cuda
