#pragma once
#include "render/device.h"
#include "render/gl/objects.h"

namespace raylume::gl {

/// An empty 3D texture that filters texels of this format as precisely as the rays need.
Texture make_voxel_texture(Context& context, const DeviceInfo& device, TexelFormat format, const Extent& size);

/// Holds one slab for each worker in host memory at a time.
void stream_voxels(Context& context, const Texture& texture, Texels& texels);

void write_boxes(Context& context, const Texture& texture, TexelFormat format, std::span<const PoolWrite> boxes);

}  // namespace raylume::gl
