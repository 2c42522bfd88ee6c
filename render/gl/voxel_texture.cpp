#include "render/gl/voxel_texture.h"

#include <tbb/concurrent_queue.h>

#include <array>
#include <future>

#include "render/pool_batches.h"

namespace raylume::gl {
namespace {

struct Layout {
    Format on_gpu;
    Format in_software;  ///< llvmpipe rounds what it filters from 8-bit texels to 8 bits.
    GLenum channels;
    GLenum type;
};

const Layout& layout_of(TexelFormat format) {
    static constexpr std::array<Layout, 5> layouts{{
        {{GL_R8, 1}, {GL_R16, 2}, GL_RED, GL_UNSIGNED_BYTE},
        {{GL_R16, 2}, {GL_R16, 2}, GL_RED, GL_UNSIGNED_SHORT},
        {{GL_R16F, 2}, {GL_R16F, 2}, GL_RED, GL_HALF_FLOAT},
        {{GL_R32F, 4}, {GL_R32F, 4}, GL_RED, GL_FLOAT},
        {{GL_RGBA8, 4}, {GL_RGBA16, 8}, GL_RGBA, GL_UNSIGNED_BYTE},
    }};
    return layouts.at(static_cast<std::size_t>(format));
}

glm::ivec3 narrowed(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

}  // namespace

Texture make_voxel_texture(Context& context, const DeviceInfo& device, TexelFormat format, const Extent& size) {
    const Layout& layout = layout_of(format);
    const Format stored = device.is_gpu ? layout.on_gpu : layout.in_software;
    return {context, GL_TEXTURE_3D, stored, narrowed(size), GL_LINEAR, "allocating the volume"};
}

/// Only this thread has the context, so the workers hand it their slabs and wait. An empty task ends the work.
void stream_voxels(Context& context, const Texture& texture, Texels& texels) {
    // Through a buffer: from a pointer, NVIDIA's driver first gathers the whole volume in host memory.
    const Buffer staging(context, texels.slab_bytes(), "uploading the volume", GL_STREAM_DRAW);
    const Layout& layout = layout_of(texels.format());
    const auto write = [&](const std::byte* buffer, const VoxelRegion& slab) {
        staging.write({buffer, static_cast<std::size_t>(voxel_count(slab.size)) * size_of(texels.format())});
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging.name());
        texture.write(nullptr, layout.channels, layout.type, narrowed(slab.first), narrowed(slab.size));
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glFinish();
        check("uploading the volume");
    };

    using Task = std::packaged_task<void()>;
    tbb::concurrent_bounded_queue<Task> tasks;
    Task stream([&] {
        std::vector<std::vector<std::byte>> buffers(texels.workers());
        texels.stream(
            [&](std::size_t worker, const VoxelRegion&) {
                buffers[worker].resize(texels.slab_bytes());
                return buffers[worker].data();
            },
            [&](std::size_t worker, const VoxelRegion& slab) {
                Task task([&] { write(buffers[worker].data(), slab); });
                std::future<void> written = task.get_future();
                tasks.push(std::move(task));
                written.get();
            });
    });
    std::future<void> streamed = stream.get_future();
    const std::jthread reader([&] {
        stream();
        tasks.push(Task());
    });
    Task task;
    for (tasks.pop(task); task.valid(); tasks.pop(task)) task();
    streamed.get();
}

void write_boxes(Context& context, const Texture& texture, TexelFormat format, std::span<const PoolWrite> boxes) {
    const Layout& layout = layout_of(format);
    for (const PoolBatch& batch : in_batches(boxes)) {
        const Buffer staging(context, batch.bytes, "uploading bricks", GL_STREAM_DRAW);
        std::size_t offset = 0;
        for (const PoolWrite& box : batch.boxes) {
            staging.write(box.texels, offset);
            offset += box.texels.size();
        }
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging.name());
        offset = 0;
        for (const PoolWrite& box : batch.boxes) {
            texture.write(reinterpret_cast<const void*>(offset), layout.channels, layout.type, narrowed(box.first),
                          narrowed(box.size));
            offset += box.texels.size();
        }
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    glFinish();
    check("uploading bricks");
}

}  // namespace raylume::gl
