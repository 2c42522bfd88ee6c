#pragma once
// The step from a scene in doubles to the floats that rays read.
#include "render/device.h"
#include "render/draw_options.h"

namespace raylume {

/// Where rays do their sums: the world, moved and scaled so that the scene is near the origin with a radius of 1.
struct SceneSpace {
    explicit SceneSpace(const Box& bounds);

    [[nodiscard]] glm::dvec3 point(const glm::dvec3& world) const { return (world - centre) / radius; }
    bool operator==(const SceneSpace&) const = default;

    glm::dvec3 centre;
    double radius;
};

/// The size, cells and kind alone.
rays::LayerFrame layer_grid(const Layer& layer);

rays::LayerFrame layer_settings(const Layer& layer, Mode mode, const SceneSpace& space, TexelFormat format,
                                const TexelMeaning& meaning, const TransferTables& tables);

/// For a level of the layer's pyramid, whose size and place in the world `grid` gives.
rays::LayerFrame layer_settings(const Layer& layer, const VolumeInfo& grid, Mode mode, const SceneSpace& space,
                                TexelFormat format, const TexelMeaning& meaning, const TransferTables& tables);

/// What a layer's tables and guide are made for when the scene is in this mode.
Mode layer_mode(const Layer& layer, Mode mode);

/// Everything but the layers, the spheres, the rows and the sample.
rays::Frame frame_settings(const Scene& scene, const SceneSpace& space, const DrawOptions& options, int width,
                           int height);

/// Aims the frame's rays at their place within each pixel and each step, and weighs them.
void choose_sample(rays::Frame& frame, int sample);

/// The spheres that the clip planes leave.
SphereArrays sphere_arrays(const Scene& scene, const SceneSpace& space);

}  // namespace raylume
