#pragma once
// What the driver of the current context says about itself.
#include <cstdint>

#include "render/device_info.h"

namespace raylume::gl {

bool has_compute_shaders();

/// All but the index.
DeviceInfo describe_driver();

/// The bytes of device memory that no program uses. Ask only if DeviceInfo::memory_bytes is known.
std::uint64_t free_memory();

}  // namespace raylume::gl
