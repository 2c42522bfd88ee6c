#pragma once
#include <span>
#include <vector>

#include "render/device.h"

namespace raylume {

/// Boxes that pass through a staging buffer together, back to back.
struct PoolBatch {
    std::span<const PoolWrite> boxes;
    std::size_t bytes = 0;
};

/// Each takes 8 MiB at most, unless it is one box.
inline std::vector<PoolBatch> in_batches(std::span<const PoolWrite> boxes) {
    constexpr std::size_t most_bytes = std::size_t{8} << 20;
    std::vector<PoolBatch> batches;
    for (const PoolWrite& box : boxes) {
        if (batches.empty() || batches.back().bytes + box.texels.size() > most_bytes) batches.push_back({{&box, 0}});
        PoolBatch& batch = batches.back();
        batch.boxes = {batch.boxes.data(), batch.boxes.size() + 1};
        batch.bytes += box.texels.size();
    }
    return batches;
}

}  // namespace raylume
