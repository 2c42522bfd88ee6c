#pragma once
#include "render/cpu/path_passes.h"

namespace raylume::cpu {

using PixelFunction = glm::vec4 (*)(rays::Resources& resources, int x, int y);

/// Both throw DeviceError if the program has no form that reads pages.
PixelFunction find_bricked_program(int program);
PassFunction find_bricked_pass(int program);

}  // namespace raylume::cpu
