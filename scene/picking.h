#pragma once
#include <optional>
#include <variant>

#include "scene/progress.h"
#include "scene/projection.h"
#include "scene/scene.h"

namespace raylume {

struct PickedLayer {
    std::size_t index = 0;  ///< Among the scene's volumes.
    double value = 0;       ///< Of the data there: interpolated, or the label, or the luminance.

    bool operator==(const PickedLayer&) const = default;
};

struct PickedSphere {
    std::size_t group = 0;
    std::int64_t index = 0;  ///< Into the group's shown_spheres().

    bool operator==(const PickedSphere&) const = default;
};

struct Pick {
    glm::dvec3 position{0};
    double distance = 0;  ///< Along the ray.
    std::variant<PickedLayer, PickedSphere> what;

    [[nodiscard]] const PickedLayer* layer() const { return std::get_if<PickedLayer>(&what); }
    [[nodiscard]] const PickedSphere* sphere() const { return std::get_if<PickedSphere>(&what); }

    bool operator==(const Pick&) const = default;
};

/// What the ray first meets that the scene's 3D picture shows; nothing that is hidden, cut or erased counts.
/// In dvr and path mode that is where the opacity gathered passes a half, or in a fainter volume half of all there is
/// on the ray. In the projections it is where the value that is shown lies. Throws FileError or Cancelled.
std::optional<Pick> pick(const Scene& scene, const WorldRay& ray, const Progress& progress = {});

/// Likewise, as if there were no volumes.
std::optional<Pick> pick_sphere(const Scene& scene, const WorldRay& ray, const Progress& progress = {});

}  // namespace raylume
