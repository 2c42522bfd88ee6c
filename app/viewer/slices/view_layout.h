#pragma once
// Which views the window shows, and where.
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "scene/scene.h"

namespace raylume::viewer {

struct ViewCell {
    std::optional<SlicePlane> slice;  ///< Unset for the 3D view.
    glm::dvec2 corner{0};
    glm::dvec2 size{1};
};

/// The picture alone, or four views of one size with `gap` between them: the 3D view or else the oblique slice, and
/// the three others. Each keeps its cell whichever is the picture.
std::vector<ViewCell> lay_out_views(const Slices& slices, const glm::dvec2& corner, const glm::dvec2& size, double gap);

/// Such as "3D" or "Axial".
const char* title_of(std::optional<SlicePlane> slice);

/// With four views, the picture is the one at the top left.
void show_beside(Scene& scene, bool beside);

/// Makes a view the picture, and hides the others.
void show_alone(Scene& scene, std::optional<SlicePlane> slice);

}  // namespace raylume::viewer
