#pragma once
#include "render/cpu/prelude.h"

namespace raylume::cpu {

using PixelFunction = glm::vec4 (*)(rays::Resources& resources, int x, int y);

/// Throws DeviceError if the program has no form that reads pages.
PixelFunction find_bricked_program(int program);

}  // namespace raylume::cpu
