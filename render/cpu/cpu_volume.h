#pragma once
#include <tbb/task_arena.h>

#include "render/device.h"

namespace raylume::cpu {

/// A layer in host memory, which the prelude reads as a GPU reads its textures.
struct CpuVolume final : DeviceVolume {
    /// Works on the threads of `arena`, which must outlive it.
    CpuVolume(Texels& source, const rays::Frame& frame, tbb::task_arena& arena);

    void classify(const rays::Frame& frame, const TransferTables& new_tables) override;
    bool cache_gradients(const rays::Frame& /*frame*/) override { return false; }
    void drop_gradients() override {}
    [[nodiscard]] std::uint64_t bytes() const override;

    tbb::task_arena& threads;
    TexelFormat format;
    Extent size;
    std::unique_ptr<std::byte[]> texels;
    std::vector<glm::vec2> ranges;
    std::vector<std::uint8_t> guide;
    TransferTables tables;
};

}  // namespace raylume::cpu
