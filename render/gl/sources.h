#pragma once
// The whole text of each compute shader.
#include <cstdint>
#include <string>

#include "render/device.h"

namespace raylume::gl {

/// The passes of render/rays/guide.h.
enum class Pass : std::uint8_t { cell_range, widen, classify, spread, gradient };

enum class Probe : std::uint8_t { increment, matmul, filter };

/// The constants that specialise the ray code.
struct Variant {
    int program = PROGRAM_GENERAL;
    bool counting = false;
    int layers = 1;      ///< How many have samplers.
    bool labels = true;  ///< Whether one may be a label map.
    bool bricked = false;

    auto operator<=>(const Variant&) const = default;
};

/// Only such programs have the block of STORE_PAGES, which is one more than OpenGL promises.
inline bool uses_pages(int program, bool bricked) { return bricked || program == PROGRAM_BRICK_GUIDE; }

Variant variant_for(const DeviceInfo& device, const Launch& launch);

/// How many spheres the uniform block holds.
int constant_spheres_on(const DeviceInfo& device);

std::string cast_source(const DeviceInfo& device, const Variant& variant);
std::string pass_source(const DeviceInfo& device, Pass pass);
std::string probe_source(const DeviceInfo& device, Probe probe);

}  // namespace raylume::gl
