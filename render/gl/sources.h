#pragma once
// The whole text of each compute shader.
#include <cstdint>
#include <string>

#include "render/device_info.h"

namespace raylume::gl {

/// The passes of render/rays/guide.h.
enum class Pass : std::uint8_t { cell_range, widen, classify, spread, gradient };

enum class Probe : std::uint8_t { increment, matmul, filter };

/// How many spheres the uniform block holds.
int constant_spheres_on(const DeviceInfo& device);

/// `layers` is how many have samplers.
std::string cast_source(const DeviceInfo& device, int program, bool counting, int layers);
std::string pass_source(const DeviceInfo& device, Pass pass);
std::string probe_source(const DeviceInfo& device, Probe probe);

}  // namespace raylume::gl
