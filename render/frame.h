#pragma once
// The ray code's frame settings as C++ types.
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#define STRUCT(name) struct name

namespace raylume::rays {

using glm::vec2;
using glm::vec3;
using glm::vec4;

#include "render/rays/frame.h"

static_assert(sizeof(LayerFrame) % 16 == 0 && sizeof(Frame) % 16 == 0);
static_assert(sizeof(Frame) < 3584, "a CUDA kernel takes it and its resources in 4096 bytes of parameters");

}  // namespace raylume::rays
