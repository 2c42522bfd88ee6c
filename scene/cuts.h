#pragma once
#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "scene/camera.h"

namespace raylume {

/// An outline drawn on a picture, which cuts through all the volumes behind it.
struct Lasso {
    Camera camera;
    std::vector<glm::dvec2> outline;  ///< Places in that camera's picture: see projection.h.
    bool keeps_inside = false;        ///< Else what is inside is erased.

    bool operator==(const Lasso&) const = default;
};

/// Shows a layer only where a label map has certain labels.
struct Mask {
    std::size_t layer = 0;             ///< The label map's index among the scene's volumes. It may be hidden.
    std::vector<std::int64_t> labels;  ///< Empty for all but 0.
    bool inverted = false;             ///< Shows the layer everywhere else.

    bool operator==(const Mask&) const = default;
};

struct Cuts {
    std::optional<Box> crop;  ///< Acts as six clip planes.
    bool faces = false;       ///< Where a plane or the crop box cuts a volume, the face shows the data as a slice.
    std::vector<Lasso> lassos;

    bool operator==(const Cuts&) const = default;
};

}  // namespace raylume
