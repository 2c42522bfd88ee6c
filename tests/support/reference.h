#pragma once
#include <glm/vec2.hpp>

#include "scene/scene.h"
#include "tests/support/picture.h"

namespace raylume::test {

struct ReferenceOptions {
    double step = 1.0 / 16;        ///< In units of the smallest spacing.
    glm::dvec2 within_pixel{0.5};  ///< Where rays pass, from the top left corner.
};

/// The picture as docs/scenes.md defines it, in doubles, by fixed steps and with no shortcut. It shares no code with
/// the renderer. Label maps are drawn in dvr mode alone, and without shading.
Picture reference_picture(const Scene& scene, int width, int height, const ReferenceOptions& options = {});

}  // namespace raylume::test
