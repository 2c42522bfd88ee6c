#include "render/opencl/opencl_pool.h"

#include <algorithm>
#include <bit>

#include "render/pool_batches.h"

namespace raylume::opencl {

OpenClPool::OpenClPool(const Context& context, TexelFormat format, const Extent& size)
    : context_(context), texture_(context, format, size, "the pool of bricks") {
    const glm::vec4 corner(size[0], size[1], size[2], 0);
    size_.assign(context, std::as_bytes(std::span(&corner, 1)), "the pool of bricks");
    // Drivers allocate at first use, and this is the time to learn that there is no room.
    const float texel = 0;
    wait_for(texture_.write(reinterpret_cast<const std::byte*>(&texel), {}, {1, 1, 1}));
}

void OpenClPool::write(std::span<const PoolWrite> boxes) {
    attempt("uploading bricks", [&] {
        for (const PoolBatch& batch : in_batches(boxes)) {
            if (batch.bytes > staging_bytes_) {
                staging_bytes_ = 0;
                staging_.emplace(context_, std::bit_ceil(batch.bytes));
                staging_bytes_ = std::bit_ceil(batch.bytes);
            }
            std::byte* place = staging_->data();
            cl::Event written;
            for (const PoolWrite& box : batch.boxes) {
                std::ranges::copy(box.texels, place);
                written = texture_.write(place, box.first, box.size);
                place += box.texels.size();
            }
            wait_for(written);
        }
    });
}

}  // namespace raylume::opencl
