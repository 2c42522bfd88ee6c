#pragma once
#include <array>

#include "render/frame.h"

namespace raylume::gl {

/// As in shaders/prelude.glsl.
struct LayerAccess {
    glm::vec4 voxel_scale{};
    glm::vec4 guide_scale{};
    int first_table_entry = 0;
    int first_transfer_entry = 0;
    float last_transfer_entry = 0;
    int padding = 0;
};

/// The uniform block that every program around the ray code reads.
struct FrameBlock {
    rays::Frame frame{};
    std::array<LayerAccess, MOST_LAYERS> layer_access{};
};

static_assert(sizeof(LayerAccess) % 16 == 0, "std140 pads the elements of an array");
static_assert(sizeof(FrameBlock) <= 16384, "OpenGL promises no larger uniform block");

}  // namespace raylume::gl
