#pragma once
#include <functional>

#include "scene/scene.h"

// Folding sections of the volume panel.
namespace raylume::viewer {

/// Filtering, the translucent surface, and the limit to what lies near atoms. `draw_level` edits the iso value.
void draw_surface_section(Layer& layer, const Scene& scene, const std::function<void()>& draw_level);

/// How the layer takes light, in this mode.
void draw_material_section(Layer& layer, Mode mode);

void draw_placement_section(Layer& layer);

}  // namespace raylume::viewer
